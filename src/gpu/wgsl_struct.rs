//! One definition for each struct that Rust and WGSL share.

/// A type with a name in WGSL.
pub(crate) trait WgslType {
    const NAME: &'static str;
}

macro_rules! wgsl_types {
    ($($rust:ty = $wgsl:literal),*) => { $(impl WgslType for $rust { const NAME: &'static str = $wgsl; })* };
}
wgsl_types!(f32 = "f32", u32 = "u32", glam::UVec2 = "vec2u", glam::Vec3 = "vec3f", glam::UVec3 = "vec3u");
wgsl_types!(glam::IVec3 = "vec3i", glam::Vec2 = "vec2f", glam::Vec4 = "vec4f", glam::Mat4 = "mat4x4f");

/// The WGSL declarations of Rust's `u32` constants, so that no number is written twice.
macro_rules! wgsl_constants {
    ($($name:ident),* $(,)?) => { [$(format!("const {} = {}u;\n", stringify!($name), $name)),*].concat() };
}
pub(crate) use wgsl_constants;

/// The bytes of an array. An empty one gets a blank element, because a binding must hold one.
pub(crate) fn array_bytes<T: WgslStruct + Default>(items: impl IntoIterator<Item = T>) -> Vec<u8> {
    let bytes: Vec<u8> = items.into_iter().flat_map(|item| item.bytes()).collect();
    if bytes.is_empty() { T::default().bytes() } else { bytes }
}

/// A struct made by [`wgsl_struct!`].
pub(crate) trait WgslStruct: encase::ShaderType + encase::internal::WriteInto + Sized {
    /// Its declaration in WGSL.
    fn wgsl() -> String;

    /// Its bytes, padded as an element of an array.
    fn bytes(&self) -> Vec<u8> {
        let mut buffer = encase::StorageBuffer::new(Vec::new());
        buffer.write(self).expect("a vector grows to fit");
        buffer.into_inner()
    }
}

/// Declares structs for both languages.
macro_rules! wgsl_struct {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, encase::ShaderType)]
        pub(crate) struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl $crate::gpu::wgsl_struct::WgslStruct for $name {
            fn wgsl() -> String {
                use $crate::gpu::wgsl_struct::WgslType;
                let fields = [$(format!("{}: {}", stringify!($field), <$type as WgslType>::NAME)),*];
                format!("struct {} {{ {} }}\n", stringify!($name), fields.join(", "))
            }
        }
    )*};
}
pub(crate) use wgsl_struct;
