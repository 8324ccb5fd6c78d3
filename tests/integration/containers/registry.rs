//! A container registry on this machine that has the test image and asks for a password.

use std::io::{BufRead, BufReader, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::{fs, thread};

/// `robot:open sesame`
const LOGIN: &str = "Basic cm9ib3Q6b3BlbiBzZXNhbWU=";

/// Serves the folder until the tests end, and returns the image's name.
pub fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let address = listener.local_addr().expect("the socket is bound");
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folder = folder.clone();
            thread::spawn(move || answer(stream, &folder));
        }
    });
    format!("{address}/acme/tiny:1")
}

fn answer(mut stream: TcpStream, folder: &Path) -> Result<()> {
    let mut reader = BufReader::new(&stream);
    // A client tries TLS first.
    let is_http = reader
        .fill_buf()?
        .first()
        .is_some_and(u8::is_ascii_uppercase);
    if !is_http {
        return stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n");
    }
    let lines = reader.lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request[0].split(' ').nth(1).unwrap_or_default();

    let (status, body) = if !request.iter().any(|line| line.ends_with(LOGIN)) {
        ("401 Unauthorized", Vec::new())
    } else if let Some(digest) = path.strip_prefix("/v2/acme/tiny/blobs/") {
        ("200 OK", fs::read(folder.join(digest))?)
    } else {
        ("200 OK", fs::read(folder.join("manifest"))?)
    };
    write!(
        stream,
        "HTTP/1.1 {status}\r\n\
         WWW-Authenticate: Basic realm=\"test\"\r\n\
         Content-Type: application/vnd.oci.image.manifest.v1+json\r\n\
         Content-Length: {}\r\n\
         Connection: close\r\n\r\n",
        body.len()
    )?;
    stream.write_all(&body)
}
