package dev.coppice.type;

import java.time.ZoneId;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A text form writes and reads the values of one type, given a time zone that few types need. */
record TextForm(BiFunction<Object, ZoneId, String> writer, BiFunction<String, ZoneId, ?> reader) {
    static <T> TextForm of(Class<T> values, Function<T, String> writer, Function<String, T> reader) {
        return new TextForm((value, zone) -> writer.apply(values.cast(value)), (text, zone) -> reader.apply(text));
    }

    static <T> TextForm zoned(
            Class<T> values, BiFunction<T, ZoneId, String> writer, BiFunction<String, ZoneId, T> reader) {
        return new TextForm((value, zone) -> writer.apply(values.cast(value), zone), reader);
    }
}
