//! Operations on functions, including tuples and records.

use tla_syntax::error::{Error, Result};

use super::heap::{BuilderMark, Heap};
use super::{Value, ValueKind};

impl Heap {
    /// Builds a function from the values pushed since `start`, which are in the order of `domain`.
    #[inline]
    pub fn end_function(&mut self, start: BuilderMark, domain: Value) -> Result<Value> {
        let is_tuple_domain = match self.get_storage(domain) {
            [] => true,
            keys => {
                keys[0] == Value::from_int(1)
                    && keys[keys.len() - 1] == Value::from_int(keys.len() as i32)
            }
        };
        if is_tuple_domain {
            self.end_tuple(start)
        } else {
            self.end_collection(start, ValueKind::Function, Some(domain))
        }
    }

    /// Creates the function with the key-value `pairs`. For a duplicate key, the first pair takes
    /// precedence.
    pub fn create_function(&mut self, pairs: &[(Value, Value)]) -> Result<Value> {
        let keys: Vec<Value> = pairs.iter().map(|(key, _)| *key).collect();
        let domain = self.create_set(&keys)?;
        let start = self.begin_collection();
        self.builder_stack.resize(start.0 + domain.len(), Value::UNSET);
        for (key, value) in pairs.iter().rev() {
            if let Some(index) = self.find_element_index(domain, *key)? {
                self.builder_stack[start.0 + index] = *value;
            }
        }
        self.end_function(start, domain)
    }

    pub fn get_domain(&mut self, function: Value) -> Result<Value> {
        match self.expect_function(function)?.kind() {
            ValueKind::Tuple => self.create_interval(1, function.len() as i32),
            _ => Ok(self.get_storage(function)[0]),
        }
    }

    pub fn get_key(&self, function: Value, index: usize) -> Value {
        match function.kind() {
            ValueKind::Tuple => Value::from_int(index as i32 + 1),
            _ => self.get_storage(self.get_storage(function)[0])[index],
        }
    }

    pub fn iter_entries(&self, function: Value) -> impl Iterator<Item = (Value, Value)> {
        let values = self.get_items(function).iter().enumerate();
        values.map(move |(index, value)| (self.get_key(function, index), *value))
    }

    /// Returns true if `value` is a function whose keys are all valid record field names.
    pub fn is_record(&self, value: Value) -> bool {
        let is_field_name = |text: &str| {
            text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
                && text.chars().any(|character| character.is_ascii_alphabetic())
        };
        value.kind() == ValueKind::Function
            && self.iter_entries(value).all(|(key, _)| {
                key.kind() == ValueKind::String && is_field_name(self.get_text(key))
            })
    }

    /// Returns the index of `key` in the domain of `function`, or `None` if `key` is not in the
    /// domain.
    #[inline]
    pub fn find_key_index(&self, function: Value, key: Value) -> Result<Option<usize>> {
        if self.expect_function(function)?.kind() == ValueKind::Function {
            return self.find_element_index(self.get_storage(function)[0], key);
        }
        if key.kind() != ValueKind::Int && (function.len() == 0 || key.is_untyped_model_value()) {
            return Ok(None);
        }
        let index = self.expect_int(key)?.wrapping_sub(1) as u32 as usize;
        Ok((index < function.len()).then_some(index))
    }

    #[inline]
    pub fn apply_function(&self, function: Value, key: Value) -> Result<Value> {
        match self.find_key_index(function, key)? {
            Some(index) => Ok(self.get_items(function)[index]),
            None => Err(self.create_domain_error(function, key)),
        }
    }

    /// Returns `function[key]` if `function` is not a tuple and has `key` at `index` of its domain.
    #[inline(always)]
    pub fn get_field_at(&self, function: Value, key: Value, index: usize) -> Option<Value> {
        if function.kind() != ValueKind::Function {
            return None;
        }
        let handles = self.get_storage(function);
        (self.get_storage(handles[0]).get(index) == Some(&key)).then(|| handles[index + 1])
    }

    #[cold]
    fn create_domain_error(&self, function: Value, key: Value) -> Error {
        let (key, function) =
            (self.format_value_truncated(key), self.format_value_truncated(function));
        Error::evaluation_error(format!(
            r"{key} is not in the domain of {function}. Guard the application with `\in DOMAIN`, or extend the domain."
        ))
    }

    /// Returns a copy of `function` with `value` at `index`.
    pub fn replace_value_at(
        &mut self,
        function: Value,
        index: usize,
        value: Value,
    ) -> Result<Value> {
        let start = self.begin_collection();
        self.push_items(function);
        self.builder_stack[start.0 + index] = value;
        let domain =
            (function.kind() == ValueKind::Function).then(|| self.get_storage(function)[0]);
        self.end_collection(start, function.kind(), domain)
    }

    /// Returns `left @@ right`.
    pub fn merge_functions(&mut self, left: Value, right: Value) -> Result<Value> {
        let (left, right) = (self.expect_function(left)?, self.expect_function(right)?);
        let pairs: Vec<_> = self.iter_entries(left).chain(self.iter_entries(right)).collect();
        self.create_function(&pairs)
    }
}
