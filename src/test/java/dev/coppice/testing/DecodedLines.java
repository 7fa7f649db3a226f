package dev.coppice.testing;

import static org.assertj.core.api.Assertions.fail;

import dev.coppice.execution.stream.MissingValues;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.BadRows;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.metadata.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;

/** What a decoder's rows come to, with no server. */
public final class DecodedLines {
    private static final Allowance.Pool POOL = new Allowance.Pool();

    private DecodedLines() {}

    /** @param columns as in CREATE TABLE */
    public static Schema schema(TestWarehouse warehouse, String columns) {
        warehouse.run("CREATE OR REPLACE TABLE t (" + columns + ")");
        return warehouse.table("t").schema();
    }

    /** The rows as SQL test files write them, or else the bad ones, each as its place, its column and its problem. */
    public static List<String> of(Schema schema, Function<Allowance, DecodedRows> decoder) {
        try (Allowance allowance = POOL.open(0)) {
            return new MissingValues(false, Map.of())
                            .fill(
                                    decoder.apply(allowance),
                                    schema,
                                    column -> fail("No column has a default"),
                                    allowance)
                            .rows()
                            .stream()
                            .map(row -> Answer.line(schema.types(), row))
                            .toList();
        } catch (BadRows.Found found) {
            return found.faults().entrySet().stream()
                    .map(bad -> "#" + bad.getKey() + " " + bad.getValue().column() + ": "
                            + bad.getValue().problem())
                    .toList();
        }
    }

    /** The bytes with a few of them changed, or cut short. */
    public static byte[] damage(byte[] sound, Random random) {
        byte[] bytes = Arrays.copyOf(sound, random.nextInt(10) == 0 ? 1 + random.nextInt(sound.length) : sound.length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int[] values = {0, 1, 0x7f, 0x80, 0xff, random.nextInt(256)};
            bytes[random.nextInt(bytes.length)] = (byte) values[random.nextInt(values.length)];
        }
        return bytes;
    }
}
