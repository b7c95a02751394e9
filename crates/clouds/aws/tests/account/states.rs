use unclick_aws::Access;

use crate::cloud::{self, refusal};

fn s3(head: &str, _: &str) -> Option<(u16, String)> {
    let target = head.split(' ').nth(1)?.split_once("/states")?.1;
    let page = |keys: &[&str], end: &str| {
        let contents: Vec<_> = keys.iter().map(|key| format!("<Contents><Key>{key}</Key></Contents>")).collect();
        (200, format!("<ListBucketResult>{}{end}</ListBucketResult>", contents.concat()))
    };
    let more = "<IsTruncated>true</IsTruncated><NextContinuationToken>next</NextContinuationToken>";
    Some(match target.strip_prefix('/').filter(|key| !key.starts_with('?')) {
        Some("secret.tfstate") => refusal(403, "AccessDenied"),
        Some(key) => (200, key.to_owned()),
        None if target.contains("prefix=logs") => page(&["logs/today.txt"], ""),
        None if target.contains("continuation-token=next") => page(&["prod/web.tfstate"], ""),
        None => page(&["prod/app.tfstate", "prod/app.tfstate.tflock"], more),
    })
}

#[tokio::test]
async fn a_url_gives_one_state_or_all_under_a_prefix() {
    let Some(account) = cloud::account(s3, &Access::default()).await else { return };
    let read = async |url| account.read_states(url, 100).await.map_err(|error| error.to_string());
    let state = |key: &str| (format!("s3://states/{key}"), key.as_bytes().to_vec());
    assert_eq!(read("s3://states/any-name").await.unwrap(), [state("any-name")]);
    assert_eq!(read("s3://states/prod/").await.unwrap(), [state("prod/app.tfstate"), state("prod/web.tfstate")]);
    assert!(read("s3://states/logs/").await.unwrap_err().contains("no key there that ends in .tfstate"));
    assert!(read("s3://states/secret.tfstate").await.unwrap_err().contains("s3:GetObject is denied"));
}
