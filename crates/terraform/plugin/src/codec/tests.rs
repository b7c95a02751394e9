use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rmpv::Value as Packed;
use serde_json::json;
use unclick_model::Number;

use super::*;

/// A block with the one attribute `it`.
fn holding(ty: &Type) -> Block {
    serde_json::from_value(json!({ "attributes": { "it": { "type": ty } } })).unwrap()
}

fn it(value: Value) -> Value {
    Value::Map([("it".to_owned(), value)].into())
}

fn round_trip(value: &Value, block: &Block) -> Result<Value, Error> {
    decode("thing", Some(&encode("thing", value, block)?), block)
}

/// The bytes that stand for `value` alone.
fn bytes_of(value: Value, ty: &Type) -> Vec<u8> {
    encode("thing", &it(value), &holding(ty)).unwrap().msgpack.strip_prefix(b"\x81\xa2it").unwrap().to_vec()
}

fn from_bytes(bytes: &[u8], ty: &Type) -> Result<Value, Error> {
    let encoded = DynamicValue { msgpack: [b"\x81\xa2it", bytes].concat(), json: Vec::new() };
    Ok(decode("thing", Some(&encoded), &holding(ty))?.get("it").clone())
}

fn from_packed(packed: &Packed, ty: &Type) -> Result<Value, Error> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, packed).unwrap();
    from_bytes(&bytes, ty)
}

fn every_nesting() -> Block {
    let inner = json!({ "attributes": { "port": { "type": "number" }, "note": { "type": "string" } } });
    let nested = |nesting| json!({ "nesting": nesting, "block": inner });
    serde_json::from_value(json!({
        "attributes": { "rules": { "type": { "set": { "object": { "from": "number", "to": "number" } } } } },
        "blocks": {
            "single": nested("single"), "group": nested("group"),
            "list": nested("list"), "set": nested("set"), "map": nested("map"),
        },
    }))
    .unwrap()
}

#[test]
fn what_is_left_out_is_completed() {
    let complete = json!({
        "rules": null, "single": null, "group": { "port": null, "note": null }, "list": [], "set": [], "map": {},
    });
    assert_eq!(round_trip(&json!({}).into(), &every_nesting()).unwrap(), complete.into());
}

#[test]
fn null_blocks_from_a_provider_are_repaired() {
    let encoded = DynamicValue { msgpack: b"\x83\xa4list\xc0\xa5group\xc0\xa5rules\xc0".to_vec(), json: Vec::new() };
    let state = decode("thing", Some(&encoded), &every_nesting()).unwrap();
    assert_eq!(*state.get("list"), json!([]).into());
    assert_eq!(*state.get("group"), json!({ "port": null, "note": null }).into());
    assert_eq!(*state.get("rules"), Value::Null);
}

#[test]
fn sets_are_sorted_and_lose_repeats_but_lists_do_not() {
    let blocks = json!([{ "port": 443 }, { "port": 80 }, { "port": 443, "note": null }]);
    let sparse = json!({ "list": blocks, "set": blocks, "rules": [{ "to": 2 }, { "to": 1 }] });
    let value = round_trip(&sparse.into(), &every_nesting()).unwrap();
    let port = |port| json!({ "port": port, "note": null });
    assert_eq!(*value.get("list"), json!([port(443), port(80), port(443)]).into());
    assert_eq!(*value.get("set"), json!([port(80), port(443)]).into());
    assert_eq!(*value.get("rules"), json!([{ "from": null, "to": 1 }, { "from": null, "to": 2 }]).into());
}

#[test]
fn unknown_elements_of_a_set_are_not_merged() {
    let two = it(Value::List(vec![Value::Unknown, Value::Unknown]));
    assert_eq!(round_trip(&two, &holding(&Type::Set(Type::String.into()))).unwrap(), two);
}

#[test]
fn a_mismatch_is_located_without_quoting_the_value() {
    for (value, message) in [
        (json!({ "colour": null }), "thing.colour: the schema has no such attribute or block"),
        (json!({ "rules": [{ "via": 1 }] }), "thing.rules[0].via: the schema has no such attribute or block"),
        (json!({ "list": [{}, { "port": "secret" }] }), "thing.list[1].port: expected a number, found a string"),
        (json!({ "set": {} }), "thing.set: expected a list of blocks, found a map"),
        (json!([]), "thing: expected an object, found a list"),
    ] {
        assert_eq!(encode("thing", &value.into(), &every_nesting()).unwrap_err().to_string(), message);
    }
    assert!(from_bytes(b"\xc3", &Type::String).is_err());
    assert!(from_bytes(b"\x91\xc3", &Type::Tuple(vec![Type::Bool, Type::Bool])).is_err());
}

#[test]
fn a_fraction_is_written_as_its_decimal() {
    assert_eq!(bytes_of(json!(0.1).into(), &Type::Number), b"\xa30.1");
    assert_eq!(bytes_of(json!(1e-7).into(), &Type::Number), b"\xa90.0000001");
    assert_eq!(bytes_of(json!(3.0).into(), &Type::Number), b"\x03");
}

#[test]
fn numbers_are_read_in_every_form() {
    for packed in [Packed::F32(0.5), Packed::F64(0.5), "0.50".into()] {
        assert_eq!(from_packed(&packed, &Type::Number).unwrap(), json!(0.5).into());
    }
    assert_eq!(from_packed(&u64::MAX.into(), &Type::Number).unwrap(), json!(u64::MAX).into());
    assert!(from_packed(&Packed::F64(f64::INFINITY), &Type::Number).is_err());
}

#[test]
fn a_string_that_is_not_utf8_is_bytes() {
    assert_eq!(from_bytes(b"\xa2\x1f\x8b", &Type::String).unwrap(), Value::Bytes(vec![0x1f, 0x8b]));
}

#[test]
fn every_extension_is_unknown() {
    assert_eq!(bytes_of(Value::Unknown, &Type::String), b"\xd4\x00\x00");
    assert_eq!(from_packed(&Packed::Ext(12, vec![0x81, 1, 0xc2]), &Type::String).unwrap(), Value::Unknown);
}

#[test]
fn a_dynamic_value_carries_its_type() {
    assert_eq!(bytes_of("a".into(), &Type::Dynamic), b"\x92\xc4\x08\"string\"\xa1a");
    assert_eq!(bytes_of(Value::Null, &Type::Dynamic), b"\xc0");
    let set = vec![Packed::Binary(br#"["set","number"]"#.into()), vec![Packed::from(2), "0.1".into()].into()];
    assert_eq!(from_packed(&set.into(), &Type::Dynamic).unwrap(), json!([0.1, 2]).into());
}

#[test]
fn json_is_read_when_there_is_no_msgpack() {
    let json = br#"{ "it": [{ "type": ["set", "string"], "value": ["b", "a"] }] }"#.to_vec();
    let block = holding(&Type::List(Type::Dynamic.into()));
    let value = decode("thing", Some(&DynamicValue { msgpack: Vec::new(), json }), &block).unwrap();
    assert_eq!(value, json!({ "it": [["a", "b"]] }).into());
}

fn any_type() -> impl Strategy<Value = Type> {
    let leaf = prop_oneof![Just(Type::String), Just(Type::Number), Just(Type::Bool), Just(Type::Dynamic)];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|element| Type::List(element.into())),
            inner.clone().prop_map(|element| Type::Set(element.into())),
            inner.clone().prop_map(|element| Type::Map(element.into())),
            vec(inner.clone(), 0..3).prop_map(Type::Tuple),
            btree_map("[a-d]", inner, 0..3).prop_map(Type::Object),
        ]
    })
}

/// A value of `ty` in the form that decoding gives.
fn value_of(ty: &Type) -> BoxedStrategy<Value> {
    let known = match ty {
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::Number => {
            let fraction = (-1e9..1e9).prop_map(|float| Number::from_f64(float).unwrap());
            prop_oneof![any::<i64>().prop_map(Number::from), fraction].prop_map(Value::Number).boxed()
        }
        Type::String => {
            let not_utf8 = vec(any::<u8>(), 0..8).prop_map(|bytes| Value::Bytes([vec![0xff], bytes].concat()));
            prop_oneof![".{0,8}".prop_map(Value::String), not_utf8].boxed()
        }
        Type::Dynamic => {
            let nested = Type::Tuple(vec![Type::Bool, Type::Map(Type::Number.into())]);
            prop_oneof![value_of(&Type::String), value_of(&nested)].boxed()
        }
        Type::List(element) => vec(value_of(element), 0..3).prop_map(Value::List).boxed(),
        Type::Set(element) => proptest::collection::btree_set(value_of(element), 0..3)
            .prop_map(|items| Value::List(items.into_iter().collect()))
            .boxed(),
        Type::Map(element) => btree_map(".{0,3}", value_of(element), 0..3).prop_map(Value::Map).boxed(),
        Type::Tuple(elements) => elements.iter().map(value_of).collect::<Vec<_>>().prop_map(Value::List).boxed(),
        Type::Object(members) => {
            let members: Vec<_> = members.iter().map(|(name, ty)| (Just(name.clone()), value_of(ty))).collect();
            members.prop_map(|members| Value::Map(members.into_iter().collect())).boxed()
        }
    };
    prop_oneof![8 => known, 1 => Just(Value::Null), 1 => Just(Value::Unknown)].boxed()
}

fn typed_value() -> impl Strategy<Value = (Value, Type)> {
    any_type().prop_flat_map(|ty| (value_of(&ty), Just(ty)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn values_survive_the_wire((value, ty) in typed_value()) {
        prop_assert_eq!(from_bytes(&bytes_of(value.clone(), &ty), &ty).unwrap(), value);
    }

    #[test]
    fn a_truncated_value_is_an_error((value, ty) in typed_value(), cut in any::<prop::sample::Index>()) {
        let bytes = bytes_of(value, &ty);
        prop_assert!(from_bytes(&bytes[..cut.index(bytes.len())], &ty).is_err());
    }

    #[test]
    fn types_survive_json(ty in any_type()) {
        prop_assert_eq!(unclick_model::Type::from_json(&types::to_json(&ty)), Some(ty));
    }
}
