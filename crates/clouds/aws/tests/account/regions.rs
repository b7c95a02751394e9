use unclick_aws::{Access, Account};

use crate::cloud;

#[tokio::test]
async fn a_word_in_place_of_a_region_does_not_choose_the_partition() {
    let access = Access { fallback_region: Some("us-gov-east-1".into()), ..Access::default() };
    let Some(_) = cloud::account(|_, _| None, &access).await else { return };
    for word in ["all", "aws-global"] {
        let account = Account::connect_globally(&access, &[word.into()]).await.unwrap();
        assert_eq!(account.regions, ["us-gov-west-1"], "{word}");
    }
}
