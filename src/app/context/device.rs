//! A context on an EGL device, which needs no display. Mesa and NVIDIA both offer one.

use super::CurrentContext;
use anyhow::{Context, Result, anyhow, bail};
use glutin::api::egl;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::display::Display;
use glutin::prelude::*;

/// Opens a context on the first device that works. EGL lists graphics cards before Mesa's software renderer.
pub fn open() -> Result<CurrentContext> {
    let mut devices: Vec<_> = egl::device::Device::query_devices()?.collect();
    // Mesa's own switch means nothing to another vendor's driver, so it is heeded here.
    if std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| ["1", "true", "yes"].contains(&value.as_str())) {
        devices.sort_by_key(|device| !device.extensions().contains("EGL_MESA_device_software"));
    }
    let mut failure = anyhow!("EGL has no device");
    for device in devices {
        match open_on(&device) {
            Ok(current) => return Ok(current),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

fn open_on(device: &egl::device::Device) -> Result<CurrentContext> {
    let display = Display::Egl(unsafe { egl::display::Display::with_device(device, None) }?);
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
    let configs = unsafe { display.find_configs(template.build()) }?;
    let config = configs.min_by_key(|config| !config.api().contains(super::wanted_api()));
    let config = config.context("the device has no OpenGL")?;
    let NotCurrentContext::Egl(context) = super::create(&config, None)? else { bail!("the context is not EGL's") };
    Ok(CurrentContext::new(PossiblyCurrentContext::Egl(context.make_current_surfaceless()?)))
}
