package dev.coppice.format.json;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.json.JsonLines.Line;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.Conventions;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.TextRecords;
import dev.coppice.format.read.TextRows;
import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles the columns of files of JSON lines. */
public final class JsonFormat implements FormatReader {
    private final ReadAttempt reading;
    private final List<Column> columns;
    private final JsonField row;

    public JsonFormat(ReadAttempt reading) {
        this.reading = reading;
        JsonTally tally = JsonTally.ofRows(reading);
        observe(tally);
        List<JsonField> fields =
                tally.settleFields("", new Conventions(tally.scalarTallies().toList(), true, reading));
        this.columns = fields.stream().map(JsonField::column).toList();
        ValueFormat unused =
                reading.options().spellings().declared(ScalarType.STRING).get(0);
        this.row = new JsonField("", Column.of(0, "", StructType.of()), unused, fields, false);
    }

    private void observe(JsonTally tally) {
        long rows = 0;
        long malformed = 0;
        for (SourceFile file : reading.request().files()) {
            try (JsonLines lines = new JsonLines(file, reading, 1)) {
                for (TextRecords.Chunk<JsonBlock> chunk = lines.nextChunk(); chunk != null; chunk = lines.nextChunk()) {
                    List<Line> some = new ArrayList<>();
                    chunk.split().accept(block -> some.add(block.line()));
                    for (Line line : some) {
                        if (reading.hasSeenEnough(rows++)) {
                            return;
                        }
                        BadRow bad = observe(tally, line);
                        // There may be no columns to show for it, and then this is the better message.
                        if (bad != null && ++malformed > reading.options().maxBadRecords()) {
                            throw reading.tooManyErrors(file, bad, rows, malformed);
                        }
                    }
                }
            }
        }
    }

    private static @Nullable BadRow observe(JsonTally tally, Line line) {
        try {
            line.read(parser -> tally.observe(parser, line.number()));
            return null;
        } catch (BadRow bad) {
            return bad;
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    /** Throws a {@code BadRow} for a line that does not fit. */
    @Nullable
    Object[] parse(Line line) {
        VectorBuilder[] vectors = columns.stream()
                .map(column -> new VectorBuilder(column.type(), 1))
                .toArray(VectorBuilder[]::new);
        parse(line, vectors, 0);
        return Stream.of(vectors).map(vector -> vector.build(1).get(0)).toArray();
    }

    private void parse(JsonBlock block, VectorBuilder[] vectors, int place) {
        if (!block.tryReading(row, reading.options().ignoreUnknownValues(), vectors, place)) {
            for (VectorBuilder vector : vectors) {
                vector.drop(place);
            }
            parse(block.line(), vectors, place);
        }
    }

    private void parse(Line line, VectorBuilder[] vectors, int place) {
        boolean ignoreUnknown = reading.options().ignoreUnknownValues();
        line.read(parser -> row.readObject(new JsonField.Source(parser, line, ignoreUnknown, null), vectors, place));
    }

    @Override
    public RowStream rows(SourceFile file, List<Integer> wanted) {
        return new TextRows<JsonBlock>(
                file,
                new JsonLines(file, reading, columns.size()),
                this::parse,
                columns.stream().map(Column::type).toList(),
                wanted,
                reading);
    }
}
