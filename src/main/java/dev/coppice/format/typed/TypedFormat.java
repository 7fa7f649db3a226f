package dev.coppice.format.typed;

import com.google.common.base.Suppliers;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.FormatReader;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Avro or ORC files. Columns match by name. A detected schema is the last file's, widened to suit the rest. */
public final class TypedFormat implements FormatReader {
    private final ReadAttempt reading;
    private final Function<SourceFile, TypedFile> opener;
    private final Supplier<List<FileField>> newest;
    private final List<Column> columns;

    public TypedFormat(ReadAttempt reading, Function<SourceFile, TypedFile> opener) {
        FileRequest request = reading.request();
        this.reading = reading;
        this.opener = opener;
        // Only Avro has defaults. A query that skips the last file must get the same ones as a query that reads it.
        this.newest = Suppliers.memoize(() -> request.format() == FileFormat.AVRO
                ? opener.apply(request.schemaFiles().get(0)).fields()
                : List.of());
        this.columns = request.detect() ? detect(request) : request.schema().columns();
    }

    private List<Column> detect(FileRequest request) {
        List<Column> found = List.of();
        for (SourceFile file : request.schemaFiles()) {
            reading.progress().check();
            found = new Widening(file, request.schema(), found.isEmpty())
                    .columns(found, opener.apply(file).fields());
        }
        return found;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public RowStream rows(SourceFile source, List<Integer> wanted) {
        FileVersion version = FileVersion.of(source);
        TypedFile file = opener.apply(source);
        List<Column> needed = wanted.stream().map(columns::get).toList();
        List<String> names = FileField.names(file.fields(), columns);
        Map<String, Integer> known = Schema.of(columns).placesByName();
        names.stream()
                .filter(name -> !known.containsKey(name))
                .forEach(name -> reading.note(FieldNames.leftOut(source, name)));
        Map<String, Integer> isNeeded = Schema.of(needed).placesByName();
        List<Integer> places = IntStream.range(0, names.size())
                .filter(place -> isNeeded.containsKey(names.get(place)))
                .boxed()
                .toList();
        Conversion conversion = new Reshaping(source, reading, newest)
                .columns(
                        places.stream().map(file.fields()::get).toList(),
                        places.stream().map(names::get).toList(),
                        needed)
                .andThen(Conversion.ofFields(
                        needed.stream().map(Conversion::required).toList()));
        return new Rows(version, file.rows(places), conversion).onClose(() -> reading.advance(source.size()));
    }

    private final class Rows implements RowStream {
        private final FileVersion version;
        private final RowStream held;
        private final Conversion conversion;
        private long rowsBefore;

        Rows(FileVersion version, RowStream held, Conversion conversion) {
            this.version = version;
            this.held = held;
            this.conversion = conversion;
        }

        @Override
        public @Nullable Batch next() {
            reading.progress().check();
            Batch batch;
            try {
                batch = held.next();
            } catch (CoppiceException e) {
                version.checkCurrent();
                throw e;
            }
            if (batch == null) {
                version.checkCurrent();
                return null;
            }
            try {
                Vector rows = conversion.apply(new Vector.Structs(batch.columns(), new BitSet()), batch.size());
                rowsBefore += batch.size();
                return new Batch(batch.size(), ((Vector.Structs) rows).fields());
            } catch (Conversion.Misfit e) {
                throw ReadAttempt.failure(e.describe(version.file(), rowsBefore));
            }
        }

        @Override
        public void close() {
            held.close();
        }
    }
}
