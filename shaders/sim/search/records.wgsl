// The sorted copy of the agents, as either search keeps it. A record is what one load gives of a slot.

@if(PLAIN_SEARCH) @publish import package::sim::search::plain::records::{
    copy_to_slot, entry_id, load_record, record_heading, record_id, record_position, record_speed,
};
@if(!PLAIN_SEARCH) @publish import package::sim::search::prefilter::records::{
    copy_to_slot, entry_id, load_record, record_heading, record_id, record_position, record_speed,
};
