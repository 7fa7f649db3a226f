package dev.coppice.format.orc;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Progress;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.BadFile;
import dev.coppice.format.typed.FileField;
import dev.coppice.format.typed.ReaderRoom;
import dev.coppice.format.typed.TypedFile;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import dev.coppice.vector.VectorBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** The rows of a user's ORC file, which the library decodes a stripe at a time. */
public final class OrcTable implements TypedFile {
    /** An array of structs is two types, and a map is three. */
    private static final int MAX_TYPES = 3 * Schema.MAX_COLUMNS;

    private static final String BAD_FOOTER = "its footer cannot be read";

    private final SourceFile source;
    private final Progress progress;
    private final List<OrcValue.Member> members;

    public OrcTable(SourceFile source, ReadAttempt reading) {
        this.source = source;
        this.progress = reading.progress();
        List<ScalarType> decimalTypes = reading.options().typed().decimalTypesOr(ScalarType.NUMERIC, ScalarType.STRING);
        this.members = BadFile.check(source, BAD_FOOTER, () -> {
            try (OrcParts parts = new OrcParts(source)) {
                TypeDescription schema = schemaOf(parts.footer(source));
                List<OrcValue.Member> found = OrcValue.members(schema, schema.getFieldNames()::get, decimalTypes, 0);
                if (found.isEmpty()) {
                    throw BadFile.noFields();
                }
                return found;
            }
        });
    }

    private static TypeDescription schemaOf(OrcProto.Footer footer) throws IOException {
        if (footer.getTypesCount() > MAX_TYPES) {
            throw BadFile.tooWide();
        }
        // Without its key, the library would read such a column as NULL.
        if (footer.getEncryption().getVariantsCount() > 0) {
            throw new BadFile("has encrypted columns, which are not supported.");
        }

        long rows = footer.getStripesList().stream()
                .mapToLong(OrcProto.StripeInformation::getNumberOfRows)
                .sum();
        if (rows != footer.getNumberOfRows()
                || footer.getStripesList().stream().anyMatch(stripe -> stripe.getNumberOfRows() < 0)) {
            throw BadFile.damaged("it declares " + footer.getNumberOfRows() + " rows, and its stripes " + rows);
        }
        OrcUtils.isValidTypeTree(footer.getTypesList(), 0);
        TypeDescription schema = OrcUtils.convertTypeFromProtobuf(footer.getTypesList(), 0);
        if (schema.getCategory() != TypeDescription.Category.STRUCT) {
            throw new BadFile("holds values of the type " + schema.getCategory().getName() + ", and not structs.");
        }
        return schema;
    }

    @Override
    public List<FileField> fields() {
        return members.stream().map(OrcValue.Member::field).toList();
    }

    @Override
    public RowStream rows(List<Integer> wanted) {
        return BadFile.check(source, BAD_FOOTER, () -> {
            OrcParts parts = new OrcParts(source);
            try {
                return new Rows(
                        parts,
                        parts.footer(source),
                        wanted.stream().map(members::get).toList());
            } catch (IOException | RuntimeException e) {
                parts.close();
                throw e;
            }
        });
    }

    private final class Rows implements RowStream {
        private final OrcParts parts;
        private final TypeDescription schema;
        private final List<OrcValue.Member> wanted;
        private final List<TypeDescription> read;
        private final boolean[] included;
        private final Iterator<OrcProto.StripeInformation> stripes;
        private final TreeReaderFactory.Context context;
        private final ReaderRoom room = new ReaderRoom(progress);
        private @Nullable BatchReader reader;
        private VectorizedRowBatch batch = new VectorizedRowBatch(0, 0);
        private long leftInStripe;

        Rows(OrcParts parts, OrcProto.Footer footer, List<OrcValue.Member> wanted) throws IOException {
            this.parts = parts;
            this.schema = schemaOf(footer);
            this.wanted = wanted;
            this.stripes = footer.getStripesList().iterator();
            // Only a column's values can confirm how many rows there are.
            this.read = (wanted.isEmpty() ? members.subList(0, 1) : wanted)
                    .stream()
                            .map(member -> schema.getChildren().get(member.place()))
                            .toList();
            this.included = new boolean[schema.getMaximumId() + 1];
            included[0] = true;
            read.forEach(column -> Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true));
            this.context = context(footer);
        }

        /** Dates and times are what the writer's calendar and clock showed, whatever this machine's zone is. */
        private TreeReaderFactory.Context context(OrcProto.Footer footer) {
            // Where a file does not say, only Java's writers used the Julian calendar before 1582.
            boolean proleptic = footer.hasCalendar()
                    ? footer.getCalendar() == OrcProto.CalendarKind.PROLEPTIC_GREGORIAN
                    : footer.getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId();
            // By name, the library would read one of two namesakes twice.
            Reader.Options byPlace = new Reader.Options()
                    .include(included)
                    .forcePositionalEvolution(true)
                    .positionalEvolutionLevel(Integer.MAX_VALUE);
            return new TreeReaderFactory.ReaderContext()
                    .setSchemaEvolution(new SchemaEvolution(schema, null, byPlace))
                    .fileFormat(OrcFile.Version.V_0_12)
                    .useUTCTimestamp(true)
                    .setProlepticGregorian(proleptic, true);
        }

        @Override
        public @Nullable Batch next() {
            return BadFile.check(
                            source, "a stripe cannot be decoded", () -> Optional.ofNullable(advance() ? copy() : null))
                    .orElse(null);
        }

        private boolean advance() throws IOException {
            while (reader == null || leftInStripe == 0) {
                if (!stripes.hasNext()) {
                    return false;
                }
                // The last stripe's memory goes before there is any wait for room.
                reader = null;
                batch = new VectorizedRowBatch(0, 0);
                OrcProto.StripeInformation next = stripes.next();
                Stripe stripe = new Stripe(parts, next, schema, included);
                leftInStripe = next.getNumberOfRows();
                StripeSizes.Plan plan = StripeSizes.plan(stripe, leftInStripe, read, included.length, progress);
                room.growTo(plan.bytes());
                batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, plan.batchRows());
                reader = TreeReaderFactory.createRootReader(schema, context);
                reader.startStripe(stripe, TypeReader.ReadPhase.ALL);
            }
            int rows = (int) Math.min(batch.getMaxSize(), leftInStripe);
            reader.nextBatch(batch, rows, TypeReader.ReadPhase.ALL);
            leftInStripe -= rows;
            return true;
        }

        private Batch copy() {
            List<Vector> columns = new ArrayList<>();
            for (OrcValue.Member member : wanted) {
                VectorBuilder column = new VectorBuilder(member.field().type().held(), batch.size);
                for (int row = 0; row < batch.size; row++) {
                    member.value().copy(batch.cols[member.place()], row, column, row);
                }
                columns.add(column.build(batch.size));
            }
            return new Batch(batch.size, columns);
        }

        @Override
        public void close() {
            room.close();
            try {
                parts.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
