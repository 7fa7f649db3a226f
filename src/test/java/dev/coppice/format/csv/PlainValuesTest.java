package dev.coppice.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.format.detect.Spellings;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlainValuesTest {

    @Test
    void aPlainValueIsWhatItsFormWouldRead() {
        Spellings spellings = ReadOptions.parse(Map.of("format", "CSV")).spellings();
        List<ValueFormat> forms = Stream.concat(
                        spellings.detectable().stream(),
                        Stream.of(ScalarType.INT64, ScalarType.FLOAT64, ScalarType.STRING)
                                .flatMap(type -> spellings.declared(type).stream()))
                .toList();
        Random random = new Random(1);
        String alphabet = "00123456789123456789..-+ ,eé";
        int plain = 0;
        for (int i = 0; i < 200_000; i++) {
            char[] text = new char[1 + random.nextInt(i % 2 == 0 ? 4 : 17)];
            for (int at = 0; at < text.length; at++) {
                text[at] = alphabet.charAt(random.nextInt(i % 3 == 0 ? alphabet.length() : 22));
            }
            ValueFormat form = forms.get(random.nextInt(forms.size()));
            VectorBuilder column = new VectorBuilder(form.type(), 1);
            if (PlainValues.read(form, text, 0, text.length, column, 0)) {
                plain++;
                assertThat(column.build(1).get(0))
                        .as("%s as %s", new String(text), form)
                        .isEqualTo(form.read(new String(text)));
            }
        }
        assertThat(plain).isGreaterThan(30_000);
    }
}
