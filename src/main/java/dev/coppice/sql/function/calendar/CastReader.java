package dev.coppice.sql.function.calendar;

import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * A cast reader reads text as {@code CAST(text AS type FORMAT format)} does, with its errors, for callers outside a
 * query.
 */
public final class CastReader {
    private final ScalarType type;
    private final List<FormatElement> elements;

    public CastReader(ScalarType type, String format) {
        this.type = type;
        this.elements = CastFormat.elementsToParse(format, type);
    }

    /** @param defaults gives the parts of a date that the format lacks */
    public Object read(String text, LocalDate defaults, ZoneId zone) {
        TimeFields fields = new TimeFields(defaults, zone);
        TimeReader.read(elements, text, fields);
        return fields.toValue(type);
    }
}
