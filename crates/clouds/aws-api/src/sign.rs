//! Signs a request with SigV4.

use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings, UriPathNormalizationMode,
};
use aws_sigv4::sign::v4::SigningParams;

use crate::endpoint::Endpoint;
use crate::error::{Error, ErrorKind};

pub(crate) fn sign(
    request: &mut http::Request<impl AsRef<[u8]>>,
    endpoint: &Endpoint,
    credentials: Credentials,
    now: SystemTime,
) -> Result<(), Error> {
    // Signing panics on a value that cannot go in a header, as a key pasted with its line break.
    let sent_as_is = [Some(credentials.access_key_id()), credentials.session_token()];
    if !sent_as_is.into_iter().flatten().all(|text| text.bytes().all(|byte| byte.is_ascii_graphic())) {
        let message = "the access key id or session token holds a space or a line break; set it again";
        return Err(Error::new(ErrorKind::Credentials, message));
    }
    let cannot_sign = |error: &dyn std::error::Error| Error::protocol(format!("cannot sign the request: {error}"));
    let identity = credentials.into();
    let params = SigningParams::builder()
        .identity(&identity)
        .name(&endpoint.signing_name)
        .region(&endpoint.signing_region)
        .time(now)
        .settings(settings(&endpoint.signing_name))
        .build()
        .map_err(|error| cannot_sign(&error))?;
    let headers = request.headers().iter();
    let headers =
        headers.filter_map(|(name, value)| Some((name.as_str(), std::str::from_utf8(value.as_bytes()).ok()?)));
    let body = SignableBody::Bytes(request.body().as_ref());
    let signed = SignableRequest::new(request.method().as_str(), request.uri().to_string(), headers, body)
        .and_then(|signable| aws_sigv4::http_request::sign(signable, &params.into()))
        .map_err(|error| cannot_sign(&error))?;
    signed.into_parts().0.apply_to_request_http1x(request);
    Ok(())
}

/// S3 signs the path exactly as it is sent, and wants the body's hash in a header.
fn settings(signing_name: &str) -> SigningSettings {
    let mut settings = SigningSettings::default();
    if matches!(signing_name, "s3" | "s3express" | "s3-object-lambda" | "s3-outposts") {
        settings.percent_encoding_mode = PercentEncodingMode::Single;
        settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
    }
    settings
}
