package dev.coppice.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.metadata.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextBlocksTest {
    private static final int ONE_ROW_A_BLOCK = 1 << 20;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {",", ", ", "||", "\t"})
    void blocksSplitAsTheWholeTextDoes(String delimiter) throws IOException {
        Random random = new Random(1);
        List<String> parts =
                List.of(delimiter, delimiter, "a", "b", " ", "|", "\"", "\"\"", "\"x\ny\"", "\n", "\r\n", "\r");
        int wellFormed = 0;
        for (int i = 0; i < 5000; i++) {
            String text = random.ints(1 + random.nextInt(14), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            SourceFile file = new SourceFile("f", Files.writeString(folder.resolve("f"), text), text.length());
            ReadAttempt reading = new ReadAttempt(
                    new FileRequest(List.of(file), ReadOptions.parse(Map.of("format", "CSV")), Schema.EMPTY, true),
                    new Progress(),
                    false);
            TextBlocks.Quoting quoting = TextBlocks.Quoting.of(delimiter, reading);
            List<TextBlocks.Block> blocks = new ArrayList<>();
            try (TextBlocks cutter = new TextBlocks(file, reading, quoting, ONE_ROW_A_BLOCK)) {
                Stream.generate(cutter::next).takeWhile(Objects::nonNull).forEach(blocks::add);
            }

            List<String> whole = split(file, quoting, List.of(new TextBlocks.Block(1, 0, text)));

            assertThat(split(file, quoting, blocks)).as(text).isEqualTo(whole);
            if (!whole.get(whole.size() - 1).startsWith("Error")) {
                assertThat(blocks).as(text).hasSameSizeAs(whole);
                wellFormed++;
            }
        }
        assertThat(wellFormed).isBetween(1000, 4500);
    }

    private static List<String> split(SourceFile file, TextBlocks.Quoting quoting, List<TextBlocks.Block> blocks) {
        List<String> records = new ArrayList<>();
        CsvRecord record = new CsvRecord();
        try {
            for (TextBlocks.Block block : blocks) {
                for (CsvSplitter splitter = new CsvSplitter(file, block, quoting); splitter.next(record); ) {
                    records.add(record.line() + " "
                            + IntStream.range(0, record.size())
                                    .mapToObj(record::field)
                                    .toList());
                }
            }
        } catch (CoppiceException e) {
            records.add(e.getMessage());
        }
        return records;
    }
}
