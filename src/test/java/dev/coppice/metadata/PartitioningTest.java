package dev.coppice.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.type.Micros;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PartitioningTest {

    @Test
    void theHourBefore1970IsInTheDayBefore() {
        Partitioning daily = new Partitioning.ByTime(1, Granularity.DAY);
        assertThat(daily.label(daily.partitionOf(-Micros.PER_HOUR))).isEqualTo("19691231");
    }

    @Test
    void everyKeyLiesInsideItsPartitionWhoseLabelNamesIt() {
        Random random = new Random(1);
        for (Granularity granularity : Granularity.values()) {
            Partitioning partitioning = new Partitioning.ByTime(1, granularity);
            random.longs(500, Partitioning.ByTime.FIRST, Partitioning.ByTime.END)
                    .forEach(key -> {
                        PartitionId partition = partitioning.partitionOf(key);
                        assertThat(key).isBetween(partitioning.firstKey(partition), partitioning.lastKey(partition));
                        assertThat(partitioning.parse(partitioning.label(partition)))
                                .isEqualTo(partition);
                    });
        }
    }

    @Test
    void aRangeMayBeWiderThanTheGreatestInteger() {
        Partitioning wide = new Partitioning.ByRange(1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
        assertThat(wide.label(wide.partitionOf(0))).isEqualTo("-1");
        assertThat(wide.lastKey(wide.partitionOf(Long.MAX_VALUE - 1))).isEqualTo(Long.MAX_VALUE - 1);
        assertThat(wide.partitionOf(Long.MAX_VALUE)).isEqualTo(PartitionId.UNPARTITIONED);
    }

    @Test
    void aLabelMustBeAPartitionsOwn() {
        assertThatThrownBy(() -> new Partitioning.ByTime(1, Granularity.DAY).parse("20230229"))
                .hasMessageContaining("Invalid partition ID");
        assertThatThrownBy(() -> new Partitioning.ByRange(1, 0, 100, 10).parse("15"))
                .hasMessageContaining("Invalid partition ID");
    }
}
