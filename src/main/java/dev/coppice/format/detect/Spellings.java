package dev.coppice.format.detect;

import dev.coppice.format.option.FormatOptions;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeZones;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the ways in which a text file may spell its values, as far as the options have narrowed them. */
public final class Spellings {
    public static final String EXACT_NUMBERS = "exact_numbers";

    private static final List<ScalarType> TIMES =
            List.of(ScalarType.DATE, ScalarType.TIME, ScalarType.DATETIME, ScalarType.TIMESTAMP);

    /** In order of preference. The decimals are for numbers that INT64 and FLOAT64 would change. */
    private static final List<ScalarType> DETECTED = List.of(
            ScalarType.BOOL,
            ScalarType.INT64,
            ScalarType.FLOAT64,
            ScalarType.NUMERIC,
            ScalarType.BIGNUMERIC,
            ScalarType.DATE,
            ScalarType.TIME,
            ScalarType.TIMESTAMP);

    private final List<Style> numberStyles;
    private final List<Style> dateStyles;
    private final Map<ScalarType, TimeFormat> formats;
    private final ZoneId zone;
    private final boolean exactNumbers;

    private Spellings(
            List<Style> numberStyles,
            List<Style> dateStyles,
            Map<ScalarType, TimeFormat> formats,
            ZoneId zone,
            boolean exactNumbers) {
        this.numberStyles = numberStyles;
        this.dateStyles = dateStyles;
        this.formats = formats;
        this.zone = zone;
        this.exactNumbers = exactNumbers;
    }

    public static Spellings parse(FormatOptions options) {
        Map<ScalarType, TimeFormat> formats = new EnumMap<>(ScalarType.class);
        for (ScalarType type : TIMES) {
            options.take(type.name().toLowerCase(Locale.ROOT) + "_format", text -> TimeFormat.parse(type, text))
                    .ifPresent(format -> formats.put(type, format));
        }
        return new Spellings(
                options.choice("decimal_separator", ".", ",")
                        .map(separator -> List.of(separator.equals(".") ? Style.POINT : Style.COMMA))
                        .orElse(List.of(Style.PLAIN, Style.POINT, Style.COMMA)),
                formats.values().stream()
                        .flatMap(format -> format.order().stream())
                        .findFirst()
                        .map(List::of)
                        .orElse(List.of(Style.PLAIN, Style.MONTH_FIRST, Style.DAY_FIRST)),
                formats,
                options.take("time_zone", TimeZones::find).orElse(ZoneOffset.UTC),
                options.flag(EXACT_NUMBERS).orElse(false));
    }

    /** For a format whose numbers have one spelling. */
    public Spellings withPlainNumbers() {
        return new Spellings(List.of(Style.PLAIN), dateStyles, formats, zone, exactNumbers);
    }

    /** With declared types that round a number, and drop the zeros before it. */
    public Spellings lenient() {
        return new Spellings(numberStyles, dateStyles, formats, zone, false);
    }

    boolean exactNumbers() {
        return exactNumbers;
    }

    /** The forms that a column of unknown type may have, best first. */
    public List<ValueFormat> detectable() {
        Stream<ScalarType> types = formats.containsKey(ScalarType.DATETIME)
                ? DETECTED.stream()
                        .flatMap(type ->
                                type == ScalarType.TIMESTAMP ? Stream.of(ScalarType.DATETIME, type) : Stream.of(type))
                : DETECTED.stream();
        return types.flatMap(type -> forms(type, false)).toList();
    }

    /** The forms that a column of this type may have, best first. */
    public List<ValueFormat> declared(ScalarType type) {
        return forms(type, true).toList();
    }

    private Stream<ValueFormat> forms(ScalarType type, boolean declared) {
        boolean dated = TIMES.contains(type) && type != ScalarType.TIME;
        List<Style> others = dated ? dateStyles : List.of(Style.PLAIN);
        return (type.isNumber() ? numberStyles : others)
                .stream().map(style -> new ValueFormat(type, style, declared, this));
    }

    Optional<TimeFormat> format(ScalarType type) {
        return Optional.ofNullable(formats.get(type));
    }

    ZoneId zone() {
        return zone;
    }
}
