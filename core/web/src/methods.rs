//! The tables of calls.
//!
//! A row is `name(arguments; optional arguments) -> Result => body;`. The arguments are read and
//! checked before the body runs. Each type has a namesake in TypeScript: an argument's is in the
//! namespace `Init`.

/// Adds methods to a class. The bodies see what its `borrow` gives, under the name between the bars.
macro_rules! methods {
    ($class:ident, |$this:ident| $(
        $(#[doc = $doc:literal])*
        $name:ident($($argument:ident: $type:ty),* $(; $($optional:ident: $optional_type:ty),*)?)
            -> $result:ty => $body:expr;
    )*) => {$(
        #[wasm_bindgen::prelude::wasm_bindgen]
        #[allow(non_snake_case)]
        impl $class {
            $(#[doc = $doc])*
            #[wasm_bindgen(skip_typescript)]
            pub fn $name(
                &self,
                $($argument: wasm_bindgen::JsValue,)*
                $($($optional: wasm_bindgen::JsValue,)*)?
            ) -> crate::Result<wasm_bindgen::JsValue> {
                read_arguments!($($argument: $type),*; $($($optional: $optional_type),*)?);
                let result: $result = {
                    let $this = &mut *self.borrow()?;
                    $body
                };
                crate::results::ToJs::to_js(result)
            }
        }

        #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
        const _: &str = concat!(
            "export interface ", stringify!($class), " {\n    /**", $($doc,)* " */\n    ",
            signature!($name($($argument: $type),*; $($($optional: $optional_type),*)?) $result),
            "\n}"
        );
    )*};
}

/// Exports functions.
macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident($($argument:ident: $type:ty),* $(; $($optional:ident: $optional_type:ty),*)?)
            -> $result:ty => $body:expr;
    )*) => {$(
        $(#[doc = $doc])*
        #[wasm_bindgen::prelude::wasm_bindgen(skip_typescript)]
        #[allow(non_snake_case)]
        pub fn $name(
            $($argument: wasm_bindgen::JsValue,)*
            $($($optional: wasm_bindgen::JsValue,)*)?
        ) -> crate::Result<wasm_bindgen::JsValue> {
            read_arguments!($($argument: $type),*; $($($optional: $optional_type),*)?);
            let result: $result = $body;
            crate::results::ToJs::to_js(result)
        }

        #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
        const _: &str = concat!(
            "/**", $($doc,)* " */\nexport function ",
            signature!($name($($argument: $type),*; $($($optional: $optional_type),*)?) $result)
        );
    )*};
}

macro_rules! read_arguments {
    ($($argument:ident: $type:ty),*; $($optional:ident: $optional_type:ty),*) => {
        $(let $argument: $type = crate::arguments::read(stringify!($argument), $argument)?;)*
        $(let $optional: $optional_type =
            crate::arguments::read_or_default(stringify!($optional), $optional)?;)*
    };
}

// Only WebAssembly has the types.
#[cfg_attr(not(target_arch = "wasm32"), allow(unused_macros))]
macro_rules! signature {
    ($name:ident($($argument:ident: $type:ty),*; $($optional:ident: $optional_type:ty),*) $result:ty) => {
        concat!(
            stringify!($name), "(",
            $(stringify!($argument), ": Init.", stringify!($type), ", ",)*
            $(stringify!($optional), "?: Init.", stringify!($optional_type), ", ",)*
            "): ", stringify!($result), ";"
        )
    };
}
