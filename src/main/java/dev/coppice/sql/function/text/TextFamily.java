package dev.coppice.sql.function.text;

import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.type.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Most string functions also take BYTES. Each is written once, for strings: BYTES reach it as a string with one
 * character for each byte.
 */
abstract class TextFamily extends Family {
    static final Parameter<String> OCTETS = BYTES.as(bytes -> new String(bytes.array(), StandardCharsets.ISO_8859_1));

    TextFamily(String title) {
        super(title);
    }

    /** Declares a Java body for both types, given a way to declare it for either. */
    final SqlFunction textual(String name, Function<Parameter<String>, Overload<?>> declaration) {
        return textual(name, declaration, overload -> overload);
    }

    /** The same, with DuckDB's SQL for STRING. */
    final SqlFunction textual(String name, Function<Parameter<String>, Overload<?>> declaration, String sql) {
        return textual(name, declaration, overload -> overload.sql(sql));
    }

    final SqlFunction textual(
            String name, Function<Parameter<String>, Overload<?>> declaration, UnaryOperator<Overload<?>> forString) {
        return scalar(
                name,
                forString.apply(declaration.apply(STRING)),
                declaration.apply(OCTETS).converting(TextFamily::toBytes));
    }

    static Parameter<String> orElse(Parameter<String> text, String value) {
        return text.orElse(text.type() == STRING.type() ? value : toBytes(value));
    }

    /** Turns a result's strings back into BYTES. */
    static Object toBytes(Object result) {
        if (result instanceof List<?> elements) {
            return elements.stream().map(TextFamily::toBytes).toList();
        }
        return result instanceof String text ? new Bytes(text.getBytes(StandardCharsets.ISO_8859_1)) : result;
    }
}
