package dev.coppice.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.Clustering;
import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TimePartitioning;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** BigQuery's own Java client. It connects as docs/clients.md shows. */
class JavaClientTest {
    private static final Path FILES = Path.of("src/test/clients");
    private static final TableId SALES = TableId.of("from_java", "sales");

    private final BigQuery client = connect(TestServer.shared().url());

    private static BigQuery connect(String url) {
        return BigQueryOptions.newBuilder()
                .setHost(url)
                .setProjectId("my-project")
                .setCredentials(OAuth2Credentials.create(new AccessToken("dummy", null)))
                .build()
                .getService();
    }

    @Test
    void theDocumentedSnippetIsThisOne() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/coppice/api/JavaClientTest.java"));
        String snippet = Files.readString(Path.of("docs/clients.md"))
                .split("## Java\n\n```java\n")[1]
                .split("```")[0];
        assertThat(snippet.lines().map(String::strip).filter(line -> line.startsWith(".") && !line.contains("setHost")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(source).contains(line));
    }

    @Test
    void loadsQueriesAndCleansUp() throws Exception {
        client.create(DatasetInfo.of("from_java"));
        load();
        var table = client.getTable(SALES);
        StandardTableDefinition definition = table.getDefinition();
        assertThat(definition.getNumRows()).isEqualTo(4);
        assertThat(definition.getClustering().getFields()).containsExactly("shop");
        assertThat(table.toBuilder().setDescription("Sales").build().update().getDescription())
                .isEqualTo("Sales");

        var oneDay =
                QueryJobConfiguration.newBuilder("SELECT SUM(amount) FROM from_java.sales WHERE day = '2024-01-02'");
        JobStatistics.QueryStatistics estimate =
                client.create(JobInfo.of(oneDay.setDryRun(true).build())).getStatistics();
        assertThat(estimate.getTotalBytesProcessed()).isEqualTo(16);

        var total = QueryJobConfiguration.newBuilder(
                        "SELECT SUM(amount) FROM from_java.sales WHERE day >= @since AND shop IN UNNEST(@shops)")
                .addNamedParameter("since", QueryParameterValue.date("2024-01-02"))
                .addNamedParameter("shops", QueryParameterValue.array(new String[] {"north"}, String.class));
        assertThat(client.query(total.build())
                        .getValues()
                        .iterator()
                        .next()
                        .get(0)
                        .getLongValue())
                .isEqualTo(70);

        assertThatThrownBy(() -> client.query(QueryJobConfiguration.of("SELECT nope")))
                .isInstanceOfSatisfying(
                        BigQueryException.class, e -> assertThat(e.getReason()).isEqualTo("invalidQuery"))
                .hasMessage("Unrecognized name: nope at [1:8]");
        assertThat(client.delete("from_java", BigQuery.DatasetDeleteOption.deleteContents()))
                .isTrue();
        assertThat(client.getDataset("from_java")).isNull();
    }

    @Test
    void pagesRowsOfEveryType() throws Exception {
        var query = QueryJobConfiguration.of(Files.readString(FILES.resolve("every-type.sql")));
        long count = 0;
        FieldValueList last = null;
        for (FieldValueList row : client.query(query).iterateAll()) {
            assertThat(row.get("n").getLongValue()).isEqualTo(++count);
            last = row;
        }
        assertThat(count).isEqualTo(100_000);
        assertThat(last.get("f").getDoubleValue()).isEqualTo(25_000);
        assertThat(last.get("num").getNumericValue()).isEqualTo("12500");
        assertThat(last.get("big").getNumericValue()).isEqualByComparingTo("1e-38");
        assertThat(last.get("even").getBooleanValue()).isTrue();
        assertThat(last.get("bytes").getBytesValue()).containsExactly(0, 255);
        assertThat(Stream.of("s", "d", "t", "dt", "i", "j").map(last::get).map(value -> value.getStringValue()))
                .containsExactly(
                        "é100000",
                        "2024-02-29",
                        "01:02:03.000004",
                        "2024-02-29T01:02:03.500000",
                        "0-0 3 0:0:0",
                        "{\"a\":[1,null]}");
        assertThat(last.get("ts").getTimestampInstant()).isEqualTo("2024-02-29T01:02:03.000004Z");
        assertThat(last.get("arr").getRepeatedValue().get(1).getLongValue()).isEqualTo(100_001);
        assertThat(last.get("rec")
                        .getRecordValue()
                        .get(1)
                        .getRepeatedValue()
                        .get(0)
                        .getTimestampValue())
                .isEqualTo(-500_000);
        assertThat(last.get("nothing").isNull()).isTrue();
    }

    /** Both of these requests are gzipped forms. */
    @Test
    void cancelsAJobAndAsksWithALongUrl() throws Exception {
        Job endless = client.create(
                JobInfo.of(
                        QueryJobConfiguration.of(
                                "SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(1, 99999)) a, UNNEST(GENERATE_ARRAY(1, 99999)) b WHERE MOD(a * b, 7) = 3")));
        assertThat(endless.cancel()).isTrue();
        assertThatThrownBy(endless::waitFor).hasMessageContaining("User requested cancellation");
        assertThat(client.delete(endless.getJobId())).isTrue();
        assertThat(client.getJob(endless.getJobId())).isNull();

        assertThat(client.listJobs(BigQuery.JobListOption.parentJobId("j".repeat(3000)))
                        .getValues())
                .isEmpty();
    }

    private void load() throws Exception {
        TableDataWriteChannel upload = client.writer(WriteChannelConfiguration.newBuilder(SALES)
                .setFormatOptions(FormatOptions.csv())
                .setAutodetect(true)
                .setTimePartitioning(TimePartitioning.newBuilder(TimePartitioning.Type.DAY)
                        .setField("day")
                        .build())
                .setClustering(
                        Clustering.newBuilder().setFields(List.of("shop")).build())
                .build());
        try (upload) {
            upload.write(ByteBuffer.wrap(Files.readAllBytes(FILES.resolve("sales.csv"))));
        }
        assertThat(upload.getJob().waitFor().getStatus().getError()).isNull();
    }
}
