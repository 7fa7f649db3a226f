package dev.coppice.format.detect;

import java.util.List;

/**
 * Names a convention for spelling numbers or dates. Each but the first has a rival that reads some of the same text.
 */
public enum Style {
    /** Only what needs no convention: 1234.5, 2024-01-31, 31 Jan 2024. */
    PLAIN,
    /** 1,234.5 */
    POINT,
    /** 1.234,5 */
    COMMA,
    /** 1/31/2024 */
    MONTH_FIRST,
    /** 31/01/2024 */
    DAY_FIRST;

    /** The conventions that these forms need. */
    public static List<Style> of(List<ValueFormat> forms) {
        return forms.stream()
                .map(ValueFormat::style)
                .filter(style -> style != PLAIN)
                .distinct()
                .toList();
    }
}
