mod addresses;
mod folder;
mod outputs;
mod providers;
mod reading;
#[cfg(unix)]
mod real;
mod states;
