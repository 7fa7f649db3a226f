package dev.coppice.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableFilesTest {

    @Test
    void anyReplacementsLeaveTheRightFilesInOrderWithTheRightTotals() {
        Random random = new Random(1);
        List<DataFile> expected = new ArrayList<>();
        TableFiles files = TableFiles.EMPTY;
        for (int step = 0; step < 300; step++) {
            List<DataFile> removed = new ArrayList<>(
                    expected.stream().filter(file -> random.nextInt(4) == 0).toList());
            removed.add(file(random));
            List<DataFile> added =
                    Stream.generate(() -> file(random)).limit(random.nextInt(5)).toList();
            expected.removeAll(removed);
            expected.addAll(added);
            expected.sort(Comparator.comparing(DataFile::partition));

            files = files.replacing(removed, added);

            assertThat(files.list()).isEqualTo(expected);
            assertThat(files.partitions())
                    .map(Partition::id)
                    .isEqualTo(expected.stream()
                            .map(DataFile::partition)
                            .distinct()
                            .toList());
            assertThat(files.rows())
                    .isEqualTo(expected.stream().mapToLong(DataFile::rows).sum());
            assertThat(files.logicalBytes())
                    .isEqualTo(
                            expected.stream().mapToLong(DataFile::logicalBytes).sum());
            assertThat(files.physicalBytes())
                    .isEqualTo(
                            expected.stream().mapToLong(DataFile::physicalBytes).sum());
        }
    }

    private static DataFile file(Random random) {
        return new DataFile(
                Long.toString(random.nextLong()),
                new PartitionId(random.nextInt(8) - 2),
                1 + random.nextInt(100),
                random.nextInt(1000),
                random.nextInt(1000),
                Instant.EPOCH,
                List.of());
    }
}
