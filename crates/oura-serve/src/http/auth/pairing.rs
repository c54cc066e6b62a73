//! The pairing code, by which the owner proves on the consent page that they can run commands on
//! the server.

use jiff::SignedDuration;

use super::secret::{Secret, random_bytes};

pub const PAIRING_LIFE: SignedDuration = SignedDuration::from_mins(10);

/// Crockford's base32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Sixty bits cannot be guessed in ten minutes. So wrong guesses need no limit, which would let a
/// stranger lock the owner out.
const LENGTH: usize = 12;

/// In capitals, without hyphens.
pub struct PairingCode(String);

impl PairingCode {
    pub fn random() -> Result<Self, getrandom::Error> {
        let characters = random_bytes::<LENGTH>()?
            .map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
        Ok(Self(characters.iter().collect()))
    }

    /// As a person types it: in either case, with any spaces or dashes, and with O for 0 and I or L
    /// for 1.
    pub(super) fn read(typed: &str) -> Option<Self> {
        let characters = typed
            .chars()
            .filter(|character| character.is_alphanumeric());
        let code: String = characters
            .map(|character| match character.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            })
            .collect();
        (code.len() == LENGTH && code.is_ascii()).then_some(Self(code))
    }

    /// As `XXXX-XXXX-XXXX`.
    pub fn reveal(&self) -> String {
        [&self.0[..4], &self.0[4..8], &self.0[8..]].join("-")
    }

    pub(super) fn digest(&self) -> Secret {
        Secret::digest_of(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::PairingCode;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        for typed in [
            "01AB-CD1E-F0GH",
            "01abcd1ef0gh",
            " 01AB CD1E F0GH\n",
            "OlAB–CDIE—FoGH",
            "01AB\u{a0}CD1E\u{200b}F0GH.",
        ] {
            assert_eq!(
                PairingCode::read(typed).unwrap().reveal(),
                "01AB-CD1E-F0GH",
                "{typed}"
            );
        }
        for typed in [
            "",
            "01AB-CD1E-F0G",
            "01AB-CD1E-F0GHJ",
            "01AB-CD1E-F0é",
            "01AÜ-CD1E-F0GH",
        ] {
            assert!(PairingCode::read(typed).is_none(), "{typed}");
        }
    }
}
