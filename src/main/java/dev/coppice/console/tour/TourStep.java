package dev.coppice.console.tour;

import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import java.util.List;
import java.util.function.Function;

/**
 * One step of the guided tour.
 *
 * @param subject what its statement makes or reads, in a project
 * @param isCompared whether it is the query of one of the three tables
 */
record TourStep(String title, String text, String sql, Function<ProjectId, ResourceId> subject, boolean isCompared) {
    static final String DATASET = "stackoverflow";
    static final TableId QUESTIONS = ProjectId.PUBLIC.dataset(DATASET).table("posts_questions");

    private static final String PLAIN = "questions_2018";
    private static final String PARTITIONED = PLAIN + "_partitioned";
    private static final String CLUSTERED = PLAIN + "_clustered";
    private static final String BY_DAY = "PARTITION BY DATE(creation_date)\n";
    private static final String COLUMNS =
            "id, title, accepted_answer_id, creation_date,\n  answer_count, comment_count, favorite_count, view_count";

    static final List<TourStep> ALL = List.of(
            new TourStep(
                    "Query the sample",
                    "Count each year's questions. Before you run it, the line under the editor says how many bytes it will process.",
                    "SELECT EXTRACT(YEAR FROM creation_date) AS year, COUNT(*) AS questions\nFROM `" + QUESTIONS
                            + "`\nGROUP BY year\nORDER BY year",
                    project -> QUESTIONS,
                    false),
            new TourStep(
                    "Create a dataset",
                    "Your own tables need a dataset in your project.",
                    "CREATE SCHEMA IF NOT EXISTS " + DATASET,
                    project -> project.dataset(DATASET),
                    false),
            creating("Make a plain table", "Copy the questions of 2018 into a table that has no layout.", PLAIN, ""),
            querying(
                    "Query the plain table",
                    "Ask for January's Android questions. The filter saves nothing: every row of each column counts.",
                    PLAIN),
            creating(
                    "Partition it by day",
                    "The same rows again, with each day kept apart from the others.",
                    PARTITIONED,
                    BY_DAY),
            querying(
                    "Query the partitioned table",
                    "The same question. The days outside January are skipped before anything is read.",
                    PARTITIONED),
            creating(
                    "Cluster it by tags",
                    "Each day's rows are now also sorted by their tags, and cut into blocks.",
                    CLUSTERED,
                    BY_DAY + "CLUSTER BY tags\n"),
            querying(
                    "Query the clustered table",
                    "Only the blocks that can hold 'android' are read. The Pruning tab of the results maps them.",
                    CLUSTERED));

    private static TourStep creating(String title, String text, String table, String layout) {
        String sql = """
                CREATE OR REPLACE TABLE %s.%s
                %sAS
                SELECT %s, tags
                FROM `%s`
                WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'""".formatted(DATASET, table, layout, COLUMNS, QUESTIONS);
        return new TourStep(
                title, text, sql, project -> project.dataset(DATASET).table(table), false);
    }

    private static TourStep querying(String title, String text, String table) {
        String sql = """
                SELECT %s
                FROM %s.%s
                WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01'
                  AND tags = 'android'""".formatted(COLUMNS, DATASET, table);
        return new TourStep(
                title, text, sql, project -> project.dataset(DATASET).table(table), true);
    }
}
