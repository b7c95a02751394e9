//! Tells bad credentials from a bad region, for `unclick doctor`.

use unclick_scan::Diagnosis;

use crate::{Access, Account, Error};

const FOR_IDENTITY: &str =
    "get `aws sts get-caller-identity` to work, as by `aws configure` or `aws sso login`, or give --profile";
const FOR_REGION: &str = "give --regions, or set AWS_REGION, to one that `aws ec2 describe-regions` lists";

/// The diagnoses of the identity and of the region, and the account if it can be scanned.
pub(crate) async fn log_in(access: &Access, regions: &[String]) -> ([Diagnosis; 2], Option<Account>) {
    let known = |account: &Account| Diagnosis::Passed(format!("{}, in account {}", account.identity, account.id));
    let error = match Account::connect(access, regions).await {
        Ok(account) => {
            let region = match account.left_out.first() {
                Some(lost) => Diagnosis::Failed(lost.reason.clone(), FOR_REGION.into()),
                None => Diagnosis::Passed(account.regions.join(", ")),
            };
            return ([known(&account), region], Some(account));
        }
        Err(error) => error,
    };
    let bad_region = Diagnosis::Failed(error.to_string(), FOR_REGION.into());
    // A region that is not enabled rejects good credentials too, so only another region can tell which is at fault.
    let (identity, region) = match Account::connect_globally(access, regions).await {
        Ok(account) => (known(&account), bad_region),
        Err(other) if matches!(error, Error::NoRegion | Error::BadRegion(_) | Error::MixedPartitions(..)) => {
            (Diagnosis::Failed(other.to_string(), FOR_IDENTITY.into()), bad_region)
        }
        Err(_) => (
            Diagnosis::Failed(error.to_string(), FOR_IDENTITY.into()),
            Diagnosis::Skipped("it needs a working identity"),
        ),
    };
    ([identity, region], None)
}
