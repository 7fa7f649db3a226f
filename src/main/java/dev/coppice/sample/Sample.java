package dev.coppice.sample;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.catalog.commit.AppendFiles;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Labelling;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.Storage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Generates {@code bigquery-public-data.stackoverflow} in the background, once for each scale. */
public final class Sample implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sample.class);
    private static final DatasetId DATASET = ProjectId.PUBLIC.dataset("stackoverflow");
    private static final TableId VIEW = ProjectId.PUBLIC.dataset("samples").table("stackoverflow_post_questions");
    private static final int LARGEST_SCALE = 10;
    private static final String GENERATED = " Coppice generated these rows: they are not Stack Overflow's own.";

    /** The table that is being generated, and how much of the whole sample is done, from 0 to 1. */
    public record Status(TableId table, double fraction) {}

    private final Catalog catalog;
    private final Storage storage;
    private final PendingTables pending;
    private final double scale;
    private final Progress progress = new Progress();
    private final List<SampleTable> missing;
    private final Thread builder = new Thread(this::build, "sample");

    /** Puts the tables into the catalog, empty, and starts on those that have no rows yet. */
    public Sample(Catalog catalog, Storage storage, PendingTables pending, double scale) {
        if (!(scale >= 0 && scale <= LARGEST_SCALE)) {
            throw CoppiceException.invalid(
                    "coppice.sample.scale must be from 0 to " + LARGEST_SCALE + ", not " + scale);
        }
        this.catalog = catalog;
        this.storage = storage;
        this.pending = pending;
        this.scale = scale;
        List<SampleTable> tables = scale == 0 ? List.of() : new StackOverflow(scale).tables();
        Snapshot snapshot = catalog.commit(draft -> declare(draft, tables));
        this.missing = tables.stream()
                .filter(table -> snapshot.table(idOf(table)).files().rows() == 0)
                .toList();
        for (int i = 0; i < missing.size(); i++) {
            List<SampleTable> awaited = missing.subList(0, i + 1);
            pending.add(idOf(missing.get(i)), () -> fractionOf(awaited));
        }
        builder.setDaemon(true);
        builder.start();
    }

    /** Empty once there is nothing more to wait for. */
    public Optional<Status> status() {
        return missing.stream()
                .map(Sample::idOf)
                .filter(table -> builder.isAlive() && pending.contains(table))
                .findFirst()
                .map(table -> new Status(table, fractionOf(missing)));
    }

    private static TableId idOf(SampleTable table) {
        return DATASET.table(table.name());
    }

    private static double fractionOf(List<SampleTable> tables) {
        return tables.stream().mapToDouble(SampleTable::stepsDone).sum()
                / tables.stream().mapToDouble(SampleTable::steps).sum();
    }

    /** The dataset's description states the scale, and so tells whether what is there will do. */
    private void declare(Draft draft, List<SampleTable> tables) {
        Labelling labelling = described("Stack Overflow's schemas and shape, at "
                + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString()
                + " times the real number of questions.");
        if (draft.snapshot().findDataset(DATASET).map(Dataset::labelling).equals(Optional.of(labelling))) {
            return;
        }
        Stream.of(DATASET, VIEW.datasetId())
                .filter(draft.snapshot()::exists)
                .forEach(dataset -> draft.dropDataset(dataset, true));
        if (tables.isEmpty()) {
            return;
        }
        draft.createDataset(Dataset.of(DATASET).withLabelling(labelling), User.ADMIN);
        tables.forEach(table -> draft.createTable(table(idOf(table), Definition.STORED, table)));
        draft.createDataset(
                Dataset.of(VIEW.datasetId()).withLabelling(described("A view of the Stack Overflow sample.")),
                User.ADMIN);
        SampleTable questions = tables.get(0);
        draft.createTable(table(VIEW, new Definition.View("SELECT * FROM `" + idOf(questions) + "`"), questions));
    }

    private static Table table(TableId id, Definition definition, SampleTable content) {
        return Table.of(id, definition, content.schema())
                .withOptions(TableOptions.NONE.withLabelling(described(content.description())));
    }

    private static Labelling described(String description) {
        return Labelling.NONE.withDescription(description + GENERATED);
    }

    private void build() {
        try {
            Stopwatch watch = Stopwatch.createStarted();
            missing.forEach(this::build);
            if (!missing.isEmpty()) {
                LOG.info("Generated the sample in {}", watch);
            }
        } catch (RuntimeException | Error e) {
            if (!(e instanceof CoppiceException stop && stop.reason() == Reason.STOPPED)) {
                LOG.error("Could not generate the sample", e);
            }
            CoppiceException failure = new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "The sample could not be generated, and the next start will try again: " + e.getMessage());
            missing.forEach(table -> pending.fail(idOf(table), failure));
        }
    }

    private void build(SampleTable table) {
        try (PendingWrite write = storage.begin()) {
            List<DataFile> files = write.add(table.schema(), Layout.PLAIN, table.rows(), progress);
            write.commit(() -> catalog.commit(new AppendFiles(catalog.snapshot().table(idOf(table)), files)));
        }
        pending.finish(idOf(table));
    }

    /** Abandons the table that is under way. The next start takes up from there. */
    @Override
    public void close() {
        progress.stop(new CoppiceException(Reason.STOPPED, "Coppice is shutting down"));
        Uninterruptibles.joinUninterruptibly(builder);
    }
}
