package dev.coppice.format.avro;

import com.google.common.io.Closeables;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Progress;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.BadFile;
import dev.coppice.format.typed.FileField;
import dev.coppice.format.typed.FileType;
import dev.coppice.format.typed.ReaderRoom;
import dev.coppice.format.typed.TypedFile;
import dev.coppice.type.StructType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import dev.coppice.vector.VectorBuilder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A user's Avro file, whose rows are decoded straight into vectors. */
public final class AvroFile implements TypedFile {
    private static final int BATCH_ROWS = 8192;
    private static final int BATCH_BYTES = 4 << 20;

    /** For the largest block and row, and the copies that are made as they grow. */
    private static final long ROOM_BYTES = 400 << 20;

    private final SourceFile source;
    private final Progress progress;
    private final AvroValue root;
    private final FileType.Struct type;
    private final int batchRows;

    public AvroFile(SourceFile source, ReadAttempt reading) {
        AvroTypes types = new AvroTypes(reading);
        this.progress = reading.progress();
        this.source = source;
        this.root = BadFile.check(source, "its header has no valid schema", () -> {
            try (InputStream content = open()) {
                return rootOf(new AvroBlocks(source, content, () -> {}).schema(), types);
            }
        });
        this.type = (FileType.Struct) Objects.requireNonNull(root.type());
        this.batchRows = Math.min(BATCH_ROWS, BATCH_BYTES / Long.BYTES / types.parts());
    }

    private InputStream open() throws IOException {
        return new BufferedInputStream(source.location().open(), 1 << 16);
    }

    private static AvroValue rootOf(String json, AvroTypes types) {
        // Other writers allow more names and defaults. Resolving names that come before their types, which no file
        // may have, would take minutes for a long chain of records.
        Schema schema = new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parseInternal(json);
        if (schema.getType() != Schema.Type.RECORD) {
            throw new BadFile("holds values of the type " + schema.getType().getName() + ", and not records.");
        }
        AvroValue root = types.of(schema, 0);
        if (root.type() == null) {
            throw BadFile.noFields();
        }
        return root;
    }

    @Override
    public List<FileField> fields() {
        return type.fields();
    }

    @Override
    public RowStream rows(List<Integer> wanted) {
        return new Rows(wanted);
    }

    private final class Rows implements RowStream {
        private final List<Integer> wanted;
        private final StructType held = type.held();
        private final ReaderRoom room = new ReaderRoom(progress);
        private final Runnable makeRoom = () -> room.growTo(ROOM_BYTES);
        private @Nullable InputStream content;
        private @Nullable AvroBlocks blocks;
        private AvroInput block = new AvroInput(new byte[0], makeRoom);
        private long leftInBlock;

        Rows(List<Integer> wanted) {
            this.wanted = wanted;
        }

        @Override
        public @Nullable Batch next() {
            return BadFile.check(source, "a block's bytes do not fit the schema", () -> Optional.ofNullable(read()))
                    .orElse(null);
        }

        private @Nullable Batch read() throws IOException {
            VectorBuilder rows = new VectorBuilder(held, batchRows);
            int size = 0;
            for (long weight = 0; size < batchRows && weight < BATCH_BYTES && hasRow(); leftInBlock--) {
                root.reader().read(block, rows, size++);
                weight += block.endRow();
            }
            if (size == 0) {
                return null;
            }
            List<Vector> columns = ((Vector.Structs) rows.build(size)).fields();
            return new Batch(size, wanted.stream().map(columns::get).toList());
        }

        private boolean hasRow() throws IOException {
            while (leftInBlock == 0) {
                if (block.remaining() > 0) {
                    throw BadFile.damaged("a block has bytes left after its last row");
                }
                if (blocks == null) {
                    content = open();
                    blocks = new AvroBlocks(source, content, makeRoom);
                }
                progress.check();
                AvroBlocks.Block next = blocks.next();
                if (next == null) {
                    return false;
                }
                block = new AvroInput(next.bytes(), makeRoom);
                leftInBlock = next.rows();
            }
            return true;
        }

        @Override
        public void close() {
            room.close();
            Closeables.closeQuietly(content);
        }
    }
}
