package dev.coppice.console.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.metadata.Schema;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaFormTest {

    @Test
    void losesNothingBetweenRowsAndText() {
        Schema schema = new SchemaForm(List.of(), """
                [{"name": "price", "type": "NUMERIC", "precision": "5", "scale": "2", "defaultValueExpression": "1"},
                 {"name": "items", "type": "RECORD", "mode": "REPEATED", "description": "Sold", "fields": [
                   {"name": "box", "type": "RECORD", "fields": [{"name": "code", "type": "STRING", "mode": "REQUIRED"}]}]}]""").toSchema();
        SchemaForm rows = SchemaForm.of(schema);
        assertThat(rows.rows())
                .extracting(SchemaForm.Row::name)
                .containsExactly("price", "items", "items.box", "items.box.code");
        assertThat(rows.adding().toSchema()).isEqualTo(schema);
        assertThat(rows.switched().switched()).isEqualTo(rows);
        assertThatThrownBy(rows.removing(2)::toSchema)
                .hasMessage("The field items.box.code needs a RECORD named items.box above it.");
    }

    @Test
    void namesTheLineOfBrokenJson() {
        assertThatThrownBy(new SchemaForm(List.of(), "[\n{name}]")::toSchema)
                .hasMessageStartingWith("The schema is not valid JSON in line 2");
    }
}
