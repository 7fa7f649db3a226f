package dev.coppice.catalog.version;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LogTest {

    @Test
    void itHasWhatASortedMapWouldAndTellsJustWhatChangedSinceAnyEarlierCopy() {
        Random random = new Random(1);
        List<Log<String>> logs = new ArrayList<>(List.of(Log.empty()));
        List<TreeMap<Long, String>> models = new ArrayList<>(List.of(new TreeMap<>()));
        for (int step = 0; step < 500; step++) {
            int base = Math.max(0, logs.size() - 1 - random.nextInt(3));
            TreeMap<Long, String> model = new TreeMap<>(models.get(base));
            long number = random.nextInt(40) * (random.nextBoolean() ? 1 : 1L << 30);
            boolean removes = random.nextInt(3) == 0;
            String value = removes ? null : "value " + step;
            model.compute(number, (key, old) -> value);
            Log<String> log =
                    removes ? logs.get(base).without(number) : logs.get(base).with(number, value);

            assertThat(log.newestFirst().map(Log.Entry::value))
                    .containsExactlyElementsOf(model.descendingMap().values());
            assertThat(log.oldest().map(Log.Entry::value))
                    .isEqualTo(model.values().stream().findFirst());

            int other = random.nextInt(logs.size());
            Set<Long> differing = new HashSet<>();
            logs.get(other).compare(log, (one, two) -> differing.add((one == null ? two : one).number()));
            assertThat(differing)
                    .isEqualTo(Sets.filter(
                            Sets.union(model.keySet(), models.get(other).keySet()),
                            key -> !Objects.equals(
                                    model.get(key), models.get(other).get(key))));
            logs.add(log);
            models.add(model);
        }
    }

    @Test
    void aNumberIsNotUsedAgain() {
        Log<String> log =
                Log.<String>empty().appending("a").appending("b").without(1).appending("c");
        assertThat(log.newestFirst()).containsExactly(new Log.Entry<>(2, "c"), new Log.Entry<>(0, "a"));
    }
}
