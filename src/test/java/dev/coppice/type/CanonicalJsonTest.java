package dev.coppice.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class CanonicalJsonTest {
    private static final List<String> STRINGS = List.of(
            "\"\"",
            "\"a\"",
            "\"ab\"",
            "\"B\"",
            "\"\\u0061\"",
            "\",\"",
            "\"a\\\"\\n\\u0001\\/\"",
            "\"😀\"",
            "\"～\"",
            "\"\\\\\"");
    private static final List<String> OTHERS = List.of(
            "null true false 0 -0 -0.0 7 -12 1.50 1e3 2.5E-7 9223372036854775807 18446744073709551615 1e22".split(" "));

    @Test
    void itWritesTheCanonicalText() {
        Random random = new Random(1);
        JsonFactory factory = new JsonFactory();
        CanonicalJson canonical = new CanonicalJson();
        for (int i = 0; i < 20_000; i++) {
            String text = value(random, 0);
            try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), text)) {
                parser.nextToken();
                canonical.read(parser);
            }
            assertThat(new String(canonical.text(), 0, canonical.length()))
                    .isEqualTo(JsonText.format(JsonText.parse(text)));
        }
    }

    private static String value(Random random, int depth) {
        int kind = random.nextInt(depth < 4 ? 5 : 2);
        if (kind < 2) {
            return any(kind == 0 ? STRINGS : OTHERS, random);
        }
        StringJoiner parts = kind == 2 ? new StringJoiner(", ", "[", " ]") : new StringJoiner(" ,", "{ ", "}");
        for (int count = random.nextInt(6); count > 0; count--) {
            parts.add((kind == 2 ? "" : any(STRINGS, random) + ": ") + value(random, depth + 1));
        }
        return parts.toString();
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
