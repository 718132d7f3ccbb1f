//! Reads messages. The library's own reader gives up at the first malformed one.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

const LENGTH: &str = "content-length:";
/// Well above the largest file that Stowplan reads.
const MAX_BYTES: u64 = 64 << 20;

pub struct Malformed;

/// None at the end of the input. What a wrong length has left over is passed over, up to the next header.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&bytes).to_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = Some(number.trim().parse::<u64>());
        } else if line.trim().is_empty() {
            break;
        }
    }
    let Some(Ok(length @ ..=MAX_BYTES)) = length else { return Ok(Some(Err(Malformed))) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(serde_json::from_slice(&body).map_err(|_| Malformed)))
}
