//! Outcomes to print.

use serde_json::{Value as Json, json};
use unclick_changes::{Author, Change, EditedFile, Kind, Outcome, Place, Resolution};
use unclick_model::Key;

pub fn changed(address: &str, setting: &str, code: Json, cloud: Json, result: Resolution) -> Change {
    let (setting, code, cloud) = (Some(setting.to_owned()), Some(code), Some(cloud));
    Change { setting, code, cloud, ..Change::new(address, Kind::Changed, result) }
}

pub fn edited(path: &str, before: &str, after: &str) -> EditedFile {
    EditedFile { path: path.into(), texts: Some([before.into(), after.into()]) }
}

pub fn of(change: Change) -> Outcome {
    Outcome { changes: vec![change], ..Outcome::default() }
}

/// One of everything. The secret has values, which no caller should leave in it.
pub fn mixed() -> Outcome {
    let at = |line| Some(Place { file: "infra/main.tf".into(), line });
    let author = Author {
        name: "alice".into(),
        identity: Some("arn:aws:iam::123456789012:user/alice".into()),
        time: "2026-03-04T05:06:07Z".into(),
        call: "SetQueueAttributes".into(),
    };
    let key = Key { ty: "aws_sns_topic".into(), region: Some("eu-west-1".into()), id: "alerts".into() };
    let changes = vec![
        Change {
            place: at(2),
            author: Some(author),
            ..changed("aws_sqs_queue.jobs", "delay_seconds", json!(30), json!(60), Resolution::Written)
        },
        Change {
            resource: Some(key),
            folder: Some("infra".into()),
            ..Change::new("aws_sns_topic.alerts", Kind::Added, Resolution::Written)
        },
        Change {
            is_secret: true,
            ..changed("aws_sqs_queue.jobs", "tags.Token", json!("old-word"), json!("new-word"), Resolution::Written)
        },
        changed("aws_ecs_service.web", "desired_count", json!(2), json!(5), Resolution::Controlled),
        Change {
            place: at(9),
            reason: Some("The state has \"ops\".".into()),
            ..changed("aws_sqs_queue.mail", "tags.Team", json!("web"), json!("data"), Resolution::Conflict)
        },
    ];
    let files = vec![
        edited("infra/main.tf", "locals {\n  delay = 30\n}\n", "locals {\n  delay = 60\n}\n"),
        EditedFile { path: "infra/secrets.auto.tfvars".into(), texts: None },
    ];
    Outcome { changes, files, problems: vec!["kms:ListKeys was denied".into()] }
}
