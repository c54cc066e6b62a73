//! The listening sockets, and what to do when one cannot be had.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};

/// One for each address of the host, since a client may take `localhost` to mean either of two.
/// Never empty.
pub struct Listeners(Vec<(TcpListener, SocketAddr)>);

impl Listeners {
    /// The error is one line, with its cure.
    pub async fn bind(host: &str, mut port: u16) -> Result<Self, String> {
        let not_ours =
            format!("{host} is not an address of this machine. Check --host or OURA_MCP_HOST.");
        let mut addresses: Vec<SocketAddr> = tokio::net::lookup_host((host, port))
            .await
            .map_err(|_| &not_ours)?
            .collect();
        addresses.sort();
        addresses.dedup();
        let (mut listeners, mut failure) = (Vec::new(), not_ours);
        for address in addresses {
            let address = SocketAddr::new(address.ip(), port);
            let other_port = "choose another with --port or OURA_MCP_PORT";
            match TcpListener::bind(address)
                .await
                .and_then(|listener| Ok((listener.local_addr()?, listener)))
            {
                Ok((address, listener)) => {
                    port = address.port();
                    listeners.push((listener, address));
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    return Err(format!(
                        "Port {port} is in use on {host}. Stop what holds it, or {other_port}."
                    ));
                }
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    return Err(format!(
                        "Port {port} needs rights that this user lacks: {other_port}."
                    ));
                }
                // The other addresses may do: many containers have no IPv6.
                Err(error) if error.kind() == ErrorKind::AddrNotAvailable => {}
                Err(error) => {
                    failure = format!(
                        "Cannot listen on {address}: {error}. Check --host or OURA_MCP_HOST."
                    )
                }
            }
        }
        if listeners.is_empty() {
            Err(failure)
        } else {
            Ok(Self(listeners))
        }
    }

    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.0.iter().map(|(_, address)| *address)
    }

    pub(super) async fn accept(&self) -> io::Result<TcpStream> {
        let accepts = self
            .0
            .iter()
            .map(|(listener, _)| Box::pin(listener.accept()));
        futures::future::select_all(accepts)
            .await
            .0
            .map(|(stream, _)| stream)
    }
}
