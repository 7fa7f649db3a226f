package dev.coppice.console.transfer;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.DottedNames;
import dev.coppice.console.FormToken;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Overwrite;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.Grid;
import dev.coppice.execution.load.ExternalFiles;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.ExternalMapping;
import dev.coppice.format.FilePreview;
import dev.coppice.format.option.FileFormat;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;

/** The Create table dialog: an empty table, a load from an upload or a bucket, or an external table. */
@Controller
@RequestMapping("/new-table")
class NewTableController {
    private final Uploads uploads;
    private final TransferJobs transfers;
    private final ExternalFiles externalFiles;
    private final TableService tables;
    private final Jobs jobs;

    NewTableController(
            Uploads uploads, TransferJobs transfers, ExternalFiles externalFiles, TableService tables, Jobs jobs) {
        this.uploads = uploads;
        this.transfers = transfers;
        this.externalFiles = externalFiles;
        this.tables = tables;
        this.jobs = jobs;
    }

    /** Someone who names no dataset, and has none in this project yet, is asked for one first. */
    @GetMapping
    String open(Visitor visitor, @RequestParam MultiValueMap<String, String> values, Model model) {
        boolean hasDataset = values.containsKey("dataset")
                || visitor.writableDatasets().stream()
                        .anyMatch(id -> id.projectId().equals(visitor.project()));
        if (!hasDataset && visitor.may(Permission.DATASETS_CREATE, visitor.project())) {
            model.addAttribute("project", visitor.project());
            model.addAttribute("forTable", true);
            model.addAttribute("uri", values.getFirst("uri"));
            return "dialogs/create-dataset";
        }
        NewTableForm form = new NewTableForm(values);
        describe(form, SchemaDraft.blank(), true, model);
        model.addAttribute("dataset", DottedNames.parse(form.value("dataset")));
        return "dialogs/create-table";
    }

    /** The body is the file itself, so that it goes straight to the disk. */
    @PostMapping(path = "/upload", produces = MediaType.TEXT_PLAIN_VALUE)
    @ResponseBody
    String upload(Visitor visitor, @RequestParam String name, InputStream content) throws IOException {
        if (visitor.writableDatasets().isEmpty()) {
            throw new CoppiceException(
                    Reason.ACCESS_DENIED, "Access Denied: There is no dataset in which you may create a table.");
        }
        return uploads.receive(visitor.user(), name, content).id();
    }

    /** Draws all that depends on the files, after a change to them or to how they are read. */
    @PostMapping("/preview")
    String preview(
            Visitor visitor,
            @RequestParam MultiValueMap<String, String> values,
            @RequestParam(defaultValue = "false") boolean detect,
            DestinationForm into,
            Model model) {
        NewTableForm form = new NewTableForm(values);
        SchemaDraft sent = SchemaDraft.of(form);
        SchemaDraft start = detect || sent.isStale(form) ? SchemaDraft.blank() : sent;
        Optional<FilePreview> found = detect(visitor, form);
        SchemaDraft draft = found.map(preview -> after(preview, start, form)).orElse(start);
        describe(form, draft, !draft.isEdited(), model);
        model.addAttribute("editsDropped", !detect && sent.isEdited() && !draft.isEdited());
        model.addAttribute("header", found.map(NewTableController::header).orElse(""));
        showRows(visitor, form, draft, into, model);
        return "fragments/new-table :: contents";
    }

    /** Draws the first rows, after a change to the schema or the destination. */
    @PostMapping("/rows")
    String rows(
            Visitor visitor, @RequestParam MultiValueMap<String, String> values, DestinationForm into, Model model) {
        NewTableForm form = new NewTableForm(values);
        showRows(visitor, form, SchemaDraft.of(form), into, model);
        return "fragments/new-table :: rows";
    }

    @PostMapping("/layout")
    String layout(@RequestParam MultiValueMap<String, String> values, Model model) {
        NewTableForm form = new NewTableForm(values);
        describe(form, SchemaDraft.of(form), false, model);
        return "fragments/new-table :: layout";
    }

    @PostMapping
    Notice create(
            Visitor visitor,
            @RequestParam MultiValueMap<String, String> values,
            DestinationForm into,
            FormToken token,
            Consent consent) {
        NewTableForm form = new NewTableForm(values);
        SchemaDraft draft = SchemaDraft.of(form);
        LayoutForm layout = new LayoutForm(form, draft.form(), false);
        TableId id = into.destination().decorated();
        if (form.isEmptyTable()) {
            Schema schema = draft.form().toSchema();
            return created(
                    visitor,
                    id,
                    () -> Table.of(id, Definition.STORED, schema)
                            .withLayout(layout.toSpec().resolve(schema))
                            .withOptions(layout.options()));
        }
        if (!form.hasFiles()) {
            throw CoppiceException.invalid(
                    form.isUpload() ? "Select a file, and wait for it to upload." : "Give the path of the files.");
        }
        if (form.isExternal()) {
            FileInput input = input(visitor, form, draft);
            Table table = Table.of(id, new Definition.External(input.source()), input.schema());
            return created(
                    visitor, id, () -> externalFiles.define(visitor.user(), table, input.mapping(), new Progress()));
        }
        return Notice.following(jobs.once(visitor.jobOptions(), token.idempotencyKey(form.choices()), options -> {
            FileInput input = input(visitor, form, draft);
            Destination destination = into.destination().withLayout(layout.toSpec(), layout.options());
            Overwrite.of(visitor, destination).ifPresent(overwrite -> overwrite.require(consent));
            return transfers.load(options, input, destination);
        }));
    }

    private Notice created(Visitor visitor, TableId id, Supplier<Table> definition) {
        tables.create(visitor.user(), id, definition);
        return Notice.of("Created the table " + id.table() + ".").opening(Links.of(id));
    }

    /** Nothing if the files have a fault, which the preview of their rows then names. */
    private Optional<FilePreview> detect(Visitor visitor, NewTableForm form) {
        try {
            return form.hasFiles()
                    ? Optional.of(transfers.preview(visitor.user(), files(visitor, form, Schema.EMPTY)))
                    : Optional.empty();
        } catch (CoppiceException fault) {
            return Optional.empty();
        }
    }

    /** Edits that are not valid yet stay as they are. */
    private static SchemaDraft after(FilePreview found, SchemaDraft draft, NewTableForm form) {
        try {
            return draft.after(found, form.files());
        } catch (CoppiceException unfinished) {
            return draft;
        }
    }

    private static String header(FilePreview found) {
        return found.format() == FileFormat.CSV ? Boolean.toString(found.hasHeader()) : "never";
    }

    /** A fault is part of the answer, since another option or type may mend it. */
    private void showRows(Visitor visitor, NewTableForm form, SchemaDraft draft, DestinationForm into, Model model) {
        if (!form.hasFiles()) {
            return;
        }
        try {
            FileInput input = input(visitor, form, draft);
            FilePreview preview = joined(visitor, into)
                    .filter(destination -> !form.isExternal())
                    .map(destination -> transfers.preview(visitor.jobOptions(), input, destination))
                    .orElseGet(() -> transfers.preview(visitor.user(), input));
            if (form.isExternal()) {
                ExternalMapping.check(input.mapping(), preview, input.source().options());
            }
            model.addAttribute("notes", preview.notes())
                    .addAttribute("grid", Grid.of(preview.schema().columns(), preview.rows(), 0));
        } catch (CoppiceException fault) {
            model.addAttribute("fault", fault.getMessage());
        }
    }

    /** The destination, if it is a table that exists and that the rows would be added to. */
    private static Optional<Destination> joined(Visitor visitor, DestinationForm into) {
        try {
            Destination destination = into.destination();
            return visitor.access()
                    .snapshot()
                    .findTable(destination.table())
                    .filter(table -> visitor.may(Permission.TABLES_UPDATE_DATA, table.id())
                            && !destination.replacesTable()
                            && (into.mode() != WriteMode.WRITE_EMPTY
                                    || table.files().rows() == 0))
                    .map(table -> destination);
        } catch (CoppiceException unnamed) {
            return Optional.empty();
        }
    }

    /** What the preview and the load both read. */
    private FileInput input(Visitor visitor, NewTableForm form, SchemaDraft draft) {
        if (draft.isStale(form) && draft.isEdited()) {
            throw CoppiceException.invalid(
                    "The schema was edited for other files. Wait for the preview of these, or select Auto detect.");
        }
        SchemaDraft bound = draft.isWritten()
                ? detect(visitor, form).map(found -> after(found, draft, form)).orElse(draft)
                : draft;
        return files(visitor, form, bound.given()).mappedBy(bound.mapping());
    }

    private FileInput files(Visitor visitor, NewTableForm form, Schema schema) {
        FileSource source = form.source();
        return form.isUpload()
                ? FileInput.of(uploads.get(visitor.user(), form.value("upload")), source.options(), schema)
                : FileInput.of(source, schema);
    }

    private static void describe(NewTableForm form, SchemaDraft draft, boolean afresh, Model model) {
        model.addAttribute("form", form)
                .addAttribute("draft", draft)
                .addAttribute("schema", draft.form())
                .addAttribute("layout", new LayoutForm(form, draft.form(), afresh));
    }
}
