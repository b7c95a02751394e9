mod comparing;
mod deletions;
mod modules;
mod project;
mod properties;
mod secrets;
mod settings;
mod syntaxes;
