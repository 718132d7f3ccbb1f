//! The language server. It has no state of its own but the editor's buffers, and what it has last published.

mod convert;
mod framing;
mod requests;
mod server;
mod workspace;

use std::io::{self, Write};
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message};
use serde_json::json;
use server::Server;

use crate::{Failure, Outcome};

/// After so long without a message, all stages are checked.
const PAUSE: Duration = Duration::from_millis(300);

pub fn serve() -> Result<Outcome, Failure> {
    let (sender, incoming) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(read)) = framing::read(&mut stdin) {
            if sender.send(read).is_err() {
                break;
            }
        }
    });
    let (mut server, mut stdout) = (Server::default(), io::stdout().lock());
    loop {
        let next = match incoming.try_recv() {
            // Files are checked only when no message waits, so that fast typing builds no queue.
            Err(TryRecvError::Empty) => {
                server.check_changed().iter().try_for_each(|message| message.write(&mut stdout))?;
                match server.is_half_done().then(|| incoming.recv_timeout(PAUSE)) {
                    Some(Ok(message)) => Some(message),
                    None | Some(Err(_)) => {
                        server.check_all_stages().iter().try_for_each(|message| message.write(&mut stdout))?;
                        incoming.recv().ok()
                    }
                }
            }
            waiting => waiting.ok(),
        };
        match next {
            Some(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            Some(Ok(message)) => server.handle(message).iter().try_for_each(|answer| answer.write(&mut stdout))?,
            Some(Err(framing::Malformed)) => refuse_malformed(&mut stdout)?,
            None => break,
        }
    }
    Ok(Outcome { has_errors: !server.is_shut_down, ..Outcome::default() })
}

/// The library has no response without an id. Its error would quote the message, which may hold a secret.
fn refuse_malformed(out: &mut impl Write) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "This is no message of JSON-RPC." });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    out.flush()
}
