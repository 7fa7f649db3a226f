package dev.coppice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.access.Accounts;
import dev.coppice.catalog.store.Database;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.SqlCase;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Zips;
import dev.coppice.workspace.SavedQueries;
import dev.coppice.workspace.SavedQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A data directory of each released format opens whole. Never regenerate one: migrate it. */
class StoredFormatTest {
    private static final Path FORMATS = Path.of("src/test/resources/formats");

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void opens(int version) throws IOException {
        try (TestWarehouse warehouse = new TestWarehouse(Zips.extract(FORMATS.resolve(version + ".zip")), 0)) {
            Stream<JobRecord> history =
                    warehouse.get(JobHistory.class).listWithChildren(TestWarehouse.PROJECT, JobFilter.ALL);
            assertThat(history.map(job -> job.report().statementType()))
                    .contains("SCRIPT", "INSERT", "CREATE_VIEW", "EXPORT_DATA");
            for (SqlCase each : SqlCase.parse(Files.readAllLines(FORMATS.resolve(version + ".sqltest")))) {
                assertThat(each.check(warehouse)).as(each.sql()).isEmpty();
            }
            assertThat(warehouse
                            .get(PolicyService.class)
                            .get(User.ADMIN, TestWarehouse.DATASET.table("plain"))
                            .grants())
                    .containsExactly(Grant.toUser(Role.DATA_VIEWER, "reader"));
            assertThat(warehouse.get(Accounts.class).signIn("admin", "a long password"))
                    .isPresent();
            assertThat(new SavedQueries(warehouse.get(Database.class), warehouse.clock()).list("admin"))
                    .extracting(SavedQuery::sql)
                    .containsExactly("SELECT 1");
        }
    }
}
