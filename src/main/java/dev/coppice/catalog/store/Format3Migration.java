package dev.coppice.catalog.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Spreads the JSON documents of format 2 over the columns of format 3. It uses none of the product's records, so that it
 * stays right when they change.
 */
final class Format3Migration implements JavaMigration {
    private static final Logger LOG = LoggerFactory.getLogger(Format3Migration.class);
    private static final JsonMapper JSON = new JsonMapper();

    @Override
    public MigrationVersion getVersion() {
        return MigrationVersion.fromVersion("3");
    }

    @Override
    public String getDescription() {
        return "columns";
    }

    @Override
    public @Nullable Integer getChecksum() {
        return null;
    }

    /** H2 commits at each change of a table's definition. */
    @Override
    public boolean canExecuteInTransaction() {
        return false;
    }

    @Override
    public void migrate(Context context) {
        ScriptUtils.executeSqlScript(
                context.getConnection(),
                new ClassPathResource("db/format3.sql", getClass().getClassLoader()));
        JdbcTemplate sql = new JdbcTemplate(new SingleConnectionDataSource(context.getConnection(), true));
        moveResources(sql);
        moveTables(sql);
        moveHistory(sql);
        movePersonalItems(sql);
        sql.execute("DROP TABLE resource, old_table_file, dropped_file, old_job, old_audit, personal_item");
    }

    private static void moveResources(JdbcTemplate sql) {
        move(
                sql,
                "resource WHERE kind = 'project'",
                "project",
                (old, row) -> values(old, "/id/project", "/name", "/created")
                        .add(old.path("bucketTaken").asBoolean(false)));
        move(
                sql,
                "resource WHERE kind = 'dataset'",
                "dataset",
                (old, row) -> values(
                        old,
                        "/id/project",
                        "/id/dataset",
                        "/created",
                        "/modified",
                        "/location",
                        "/labelling/friendlyName",
                        "/labelling/description",
                        "/labelling/labels",
                        "/defaultTableExpiration",
                        "/defaultPartitionExpiration",
                        "/storage/maxTimeTravelHours",
                        "/storage/billingModel"));
        move(
                sql,
                "resource WHERE kind = 'routine'",
                "routine",
                (old, row) -> new Values(old)
                        .at("/id/project", "/id/dataset", "/id/routine", "/kind", "/parameters")
                        .add(
                                old.hasNonNull("returnType")
                                        ? old.get("returnType").toString()
                                        : null)
                        .at("/body", "/description", "/created", "/modified"));
        move(sql, "resource WHERE kind = 'policy'", "policy", (old, row) -> {
            JsonNode id = old.path("resource");
            return new Values(old)
                    .add(id.path("kind").asString().replace("Id", "").toUpperCase(Locale.ROOT))
                    .at("/resource/project")
                    .add(id.path("dataset").asString(""))
                    .add(id.path(id.has("table") ? "table" : "routine").asString(""))
                    .at("/policy/grants", "/policy/restrictedColumns");
        });
    }

    /** Nobody knows when a file came, so it counts from its table's present version. */
    private static void moveTables(JdbcTemplate sql) {
        Map<String, JsonNode> tables = new HashMap<>();
        move(sql, "resource WHERE kind = 'table'", "catalog_table", (old, row) -> {
            tables.put(row.getString("name"), old);
            return values(
                    old,
                    "/key",
                    "/id/project",
                    "/id/dataset",
                    "/id/table",
                    "/version",
                    "/created",
                    "/modified",
                    "/definition",
                    "/schema",
                    "/layout",
                    "/options");
        });
        String files = "table_file (table_key, added_version, removed_version, path, partition_id, row_count,"
                + " physical_bytes, logical_bytes, written, sorted_by, large_values)";
        String[] file = {
            "/path",
            "/partition/number",
            "/rows",
            "/physicalBytes",
            "/logicalBytes",
            "/written",
            "/sortedBy",
            "/largeValues"
        };
        move(sql, "old_table_file ORDER BY place", files, (old, row) -> {
            JsonNode table = Objects.requireNonNull(tables.get(row.getString("table_name")), "A file has no table");
            return new Values(old)
                    .add(table.path("key").asString())
                    .add(table.path("version").asLong())
                    .add(null)
                    .at(file);
        });
        move(
                sql,
                "dropped_file",
                files,
                (old, row) -> new Values(old).add(null).add(0).add(0).at(file));
    }

    private static void moveHistory(JdbcTemplate sql) {
        move(
                sql,
                "old_audit ORDER BY place",
                "audit (time, user_name, action)",
                (old, row) -> values(old, "/time", "/user", "/action"));
        RowCallbackHandler jobs = inserter(
                sql,
                "job",
                (old, row) -> new Values(old)
                        .at(
                                "/submission/id/project/project",
                                "/submission/id/id",
                                "/submission/parentId",
                                "/submission/user")
                        .add(row.getString("user_name"))
                        .at(
                                "/submission/type",
                                "/submission/text",
                                "/submission/defaultDataset/project",
                                "/submission/defaultDataset/dataset",
                                "/submission/labels",
                                "/submission/configuration",
                                "/created",
                                "/started",
                                "/ended",
                                "/report",
                                "/result/project",
                                "/result/dataset",
                                "/result/table",
                                "/childJobs",
                                "/failure")
                        .add(1 + row.getString("document").length() / 4096));
        sql.query("SELECT * FROM old_job", row -> {
            try {
                jobs.processRow(row);
            } catch (JacksonException | DataIntegrityViolationException e) {
                // A job's record is not worth keeping anyone from their tables.
                LOG.warn(
                        "The record of job {}:{} cannot be read, and is left out of the history.",
                        row.getString("project"),
                        row.getString("id"));
            }
        });
    }

    private static void movePersonalItems(JdbcTemplate sql) {
        move(
                sql,
                "personal_item WHERE kind = 'saved query'",
                "saved_query",
                (old, row) -> values(old, "/id", "/owner", "/name", "/sql", "/modified"));
        move(
                sql,
                "personal_item WHERE kind = 'editor tab'",
                "editor_tab",
                (old, row) -> values(old, "/id")
                        .add(row.getString("user_name"))
                        .at(
                                "/title",
                                "/created",
                                "/sql",
                                "/revision",
                                "/savedQuery",
                                "/lastRun/project/project",
                                "/lastRun/job",
                                "/closed",
                                "/settings/useCache",
                                "/settings/timeoutSeconds",
                                "/settings/maximumBytesBilled",
                                "/settings/destination/project",
                                "/settings/destination/dataset",
                                "/settings/destination/table",
                                "/settings/writeMode",
                                "/settings/engine")
                        .add(null)
                        .add(null));
        move(
                sql,
                "personal_item WHERE kind = 'query settings'",
                "editor_defaults",
                (old, row) -> new Values(old)
                        .add(row.getString("user_name"))
                        .at("/useCache", "/timeoutSeconds", "/maximumBytesBilled", "/engine"));
        sql.execute("INSERT INTO star (owner, resource) SELECT user_name, id FROM personal_item WHERE kind = 'star'");
    }

    private static void move(JdbcTemplate sql, String from, String into, Translation translation) {
        sql.query("SELECT * FROM " + from, inserter(sql, into, translation));
    }

    private static RowCallbackHandler inserter(JdbcTemplate sql, String into, Translation translation) {
        return row -> {
            List<@Nullable Object> values = translation.of(JSON.readTree(row.getString("document")), row).list;
            String marks = String.join(", ", Collections.nCopies(values.size(), "?"));
            sql.update("INSERT INTO " + into + " VALUES (" + marks + ")", values.toArray());
        };
    }

    private static Values values(JsonNode document, String... pointers) {
        return new Values(document).at(pointers);
    }

    private interface Translation {
        Values of(JsonNode document, ResultSet row) throws SQLException;
    }

    /** The values of a new row, in the order of its columns. */
    private static final class Values {
        private final JsonNode document;
        private final List<@Nullable Object> list = new ArrayList<>();

        Values(JsonNode document) {
            this.document = document;
        }

        /** Adds what JSON pointers find, as text, which H2 casts to the column's type. Arrays and objects stay JSON. */
        Values at(String... pointers) {
            for (String pointer : pointers) {
                JsonNode node = document.at(pointer);
                if (node.isMissingNode() || node.isNull()) {
                    add(null);
                } else {
                    add(node.isString() ? node.asString() : node.toString());
                }
            }
            return this;
        }

        Values add(@Nullable Object value) {
            list.add(value);
            return this;
        }
    }
}
