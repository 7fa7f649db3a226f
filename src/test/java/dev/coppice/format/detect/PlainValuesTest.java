package dev.coppice.format.detect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.format.read.ReadOptions;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlainValuesTest {

    @Test
    void aPlainValueIsWhatItsFormWouldRead() {
        List<ValueFormat> forms =
                forms(Map.of(), ScalarType.INT64, ScalarType.FLOAT64, ScalarType.NUMERIC, ScalarType.STRING);
        Random random = new Random(1);
        String alphabet = "00123456789123456789..-+ ,eé";
        int plain = 0;
        for (int i = 0; i < 200_000; i++) {
            char[] text = new char[1 + random.nextInt(i % 2 == 0 ? 4 : 20)];
            for (int at = 0; at < text.length; at++) {
                text[at] = alphabet.charAt(random.nextInt(i % 3 == 0 ? alphabet.length() : 22));
            }
            text[0] = i % 5 == 0 ? '-' : text[0];
            plain += check(forms.get(random.nextInt(forms.size())), text);
        }
        assertThat(plain).isGreaterThan(30_000);
    }

    @Test
    void aLongFloatIsPlainOnlyIfItsFormKeepsIt() {
        ValueFormat form = forms(Map.of()).stream()
                .filter(each -> each.type() == ScalarType.FLOAT64)
                .findFirst()
                .orElseThrow();
        Random random = new Random(3);
        int plain = 0;
        for (int i = 0; i < 50_000; i++) {
            BigDecimal printed = BigDecimal.valueOf(random.nextGaussian() * Math.pow(10, random.nextInt(10)));
            BigDecimal slip = printed.ulp().multiply(BigDecimal.valueOf(random.nextInt(3)));
            plain += check(form, printed.add(slip).toPlainString().toCharArray());
        }
        assertThat(plain).isBetween(10_000, 40_000);
    }

    @Test
    void aPlainTimeIsWhatItsFormWouldRead() {
        List<ValueFormat> forms = Stream.of(
                        Map.<String, String>of(),
                        Map.of("time_zone", "Asia/Tokyo"),
                        Map.of("date_format", "YYYY-DD-MM"))
                .flatMap(options -> forms(options, ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP).stream())
                .filter(form -> !form.type().isNumber())
                .toList();
        List<String> days = List.of("2024-02-29", "2023-02-28", "0001-01-01", "9999-12-31", "1969-11-30", "1900-02-09");
        List<String> times =
                List.of("", " 23:59:59", "T00:00:00", " 12:30:50.5", "T01:02:03.123456", " 20:00:00.1234560");
        List<String> zones = List.of("", "", "Z", " UTC", "+00", "+00:00");
        String alphabet = "01234567890123456789-:. TZ+";
        Random random = new Random(2);
        int plain = 0;
        for (int i = 0; i < 100_000; i++) {
            char[] text = Stream.of(days, times, zones)
                    .map(parts -> parts.get(random.nextInt(parts.size())))
                    .collect(Collectors.joining())
                    .toCharArray();
            for (int slips = random.nextInt(3); slips > 0; slips--) {
                text[random.nextInt(text.length)] = alphabet.charAt(random.nextInt(alphabet.length()));
            }
            plain += check(forms.get(random.nextInt(forms.size())), text);
        }
        assertThat(plain).isGreaterThan(10_000);
    }

    private static List<ValueFormat> forms(Map<String, String> options, ScalarType... declared) {
        Spellings spellings = ReadOptions.parse(options).spellings();
        return Stream.concat(
                        spellings.detectable().stream(),
                        Stream.of(declared).flatMap(type -> spellings.declared(type).stream()))
                .toList();
    }

    /** 1 if it was plain. */
    private static int check(ValueFormat form, char[] text) {
        VectorBuilder column = new VectorBuilder(form.type(), 1);
        if (!PlainValues.read(form, text, 0, text.length, column, 0)) {
            return 0;
        }
        VectorBuilder expected = new VectorBuilder(form.type(), 1);
        expected.set(0, form.read(new String(text)));
        assertThat(column.build(1).get(0))
                .as("%s as %s", new String(text), form)
                .isEqualTo(expected.build(1).get(0));
        return 1;
    }
}
