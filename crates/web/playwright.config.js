import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

// Without the three flags after the first, drawing with SwiftShader loses the device.
const WEBGPU = "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader";
const OFFLINE = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";

export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/web-tests",
  reporter: [["list", { printSteps: true }]],
  forbidOnly: true,
  // A software adapter uses every core by itself.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 120_000 },
  use: {
    viewport: { width: 240, height: 240 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: `${WEBGPU} ${OFFLINE}`.split(" "),
    },
  },
});
