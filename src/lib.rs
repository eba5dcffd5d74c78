mod asset; mod error; mod limits; mod settings; mod sim;
pub use asset::*; pub use error::*; pub use settings::*; pub use sim::*;
