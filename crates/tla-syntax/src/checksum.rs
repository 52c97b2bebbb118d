//! The CRC-32 that the PlusCal translator, Java and zlib use.

use crc::{CRC_32_ISO_HDLC, Crc, NoTable};

pub const CRC_32: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);
