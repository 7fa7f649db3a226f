package dev.coppice.console.transfer;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.Grid;
import dev.coppice.console.schema.SchemaForm;
import dev.coppice.execution.load.ExternalFiles;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.write.Destination;
import dev.coppice.format.FilePreview;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Predicate;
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
import tools.jackson.databind.json.JsonMapper;

/** The Create table dialog: an empty table, a load from an upload or a bucket, or an external table. */
@Controller
@RequestMapping("/new-table")
class NewTableController {
    private final Uploads uploads;
    private final TransferJobs transfers;
    private final ExternalFiles externalFiles;
    private final TableService tables;

    /** The columns that each part of a layout can use. */
    record Candidates(List<String> times, List<String> integers, List<String> clusterable) {

        static Candidates of(SchemaForm form) {
            List<Column> columns = form.validSchema().orElse(Schema.EMPTY).columns();
            return new Candidates(
                    names(columns, Layout::canPartitionByTime),
                    names(columns, ScalarType.INT64::equals),
                    names(columns, Layout::canClusterBy));
        }

        private static List<String> names(List<Column> columns, Predicate<Type> suits) {
            return columns.stream()
                    .filter(column -> suits.test(column.type()))
                    .map(Column::name)
                    .toList();
        }
    }

    NewTableController(Uploads uploads, TransferJobs transfers, ExternalFiles externalFiles, TableService tables) {
        this.uploads = uploads;
        this.transfers = transfers;
        this.externalFiles = externalFiles;
        this.tables = tables;
    }

    /** Someone who has no dataset yet is asked for one first. */
    @GetMapping
    String open(Visitor visitor, @RequestParam MultiValueMap<String, String> values, Model model) {
        if (visitor.writableDatasets().isEmpty() && visitor.may(Permission.DATASETS_CREATE, visitor.project())) {
            model.addAttribute("project", visitor.project());
            model.addAttribute("forTable", true);
            return "dialogs/create-dataset";
        }
        NewTableForm form = new NewTableForm(values);
        describe(form, SchemaForm.BLANK, model);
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

    /** Shows what the files hold. A fault in them is part of the answer, since another option may mend it. */
    @PostMapping("/preview")
    String preview(
            Visitor visitor,
            @RequestParam MultiValueMap<String, String> values,
            @RequestParam(defaultValue = "false") boolean detect,
            Model model) {
        NewTableForm form = new NewTableForm(values);
        describe(form, form.schemaForm(), model);
        try {
            if (form.hasFiles()) {
                Schema chosen = detect ? Schema.EMPTY : form.chosenSchema();
                FilePreview preview = transfers.preview(visitor.user(), input(visitor, form, chosen));
                model.addAttribute("notes", preview.notes())
                        .addAttribute("grid", Grid.of(preview.schema().columns(), preview.rows(), 0));
                if (chosen.columns().isEmpty()) {
                    values.set("detectedSchema", NewTableForm.fingerprint(preview.schema()));
                    values.set("detectedOptions", JsonMapper.shared().writeValueAsString(preview.detectedOptions()));
                    describe(form, SchemaForm.of(preview.schema()), model);
                }
            }
        } catch (CoppiceException fault) {
            model.addAttribute("fault", fault.getMessage());
        }
        return "fragments/new-table :: contents";
    }

    @PostMapping("/layout")
    String layout(@RequestParam MultiValueMap<String, String> values, Model model) {
        NewTableForm form = new NewTableForm(values);
        describe(form, form.schemaForm(), model);
        return "fragments/new-table :: layout";
    }

    @PostMapping
    Notice create(Visitor visitor, @RequestParam MultiValueMap<String, String> values, DestinationForm into) {
        NewTableForm form = new NewTableForm(values);
        TableId id = into.destination().decorated();
        if (form.isEmptyTable()) {
            Schema schema = form.schemaForm().toSchema();
            return created(
                    visitor,
                    id,
                    () -> Table.of(id, Definition.STORED, schema)
                            .withLayout(form.layout().resolve(schema))
                            .withOptions(form.options()));
        }
        if (!form.hasFiles()) {
            throw CoppiceException.invalid(
                    form.isUpload() ? "Select a file, and wait for it to upload." : "Give the path of the files.");
        }
        Schema schema = form.chosenSchema();
        if (form.isExternal()) {
            Table table = Table.of(id, new Definition.External(form.source(schema)), schema);
            return created(visitor, id, () -> externalFiles.define(visitor.user(), table, new Progress()));
        }
        Destination destination = into.destination().withLayout(form.layout(), form.options());
        return Notice.following(transfers.load(visitor.jobOptions(), input(visitor, form, schema), destination));
    }

    private Notice created(Visitor visitor, TableId id, Supplier<Table> definition) {
        tables.create(visitor.user(), id, definition);
        return Notice.of("Created the table " + id.table() + ".").opening(Links.of(id));
    }

    private FileInput input(Visitor visitor, NewTableForm form, Schema schema) {
        FileSource source = form.source(schema);
        return form.isUpload()
                ? FileInput.of(uploads.get(visitor.user(), form.value("upload")), source.options(), schema)
                : FileInput.of(source, schema);
    }

    private static void describe(NewTableForm form, SchemaForm schema, Model model) {
        model.addAttribute("form", form)
                .addAttribute("schema", schema)
                .addAttribute("candidates", Candidates.of(schema));
    }
}
