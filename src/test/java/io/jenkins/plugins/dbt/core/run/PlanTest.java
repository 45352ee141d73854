package io.jenkins.plugins.dbt.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.sql.HistoryTable;
import io.jenkins.plugins.dbt.core.sql.Sql;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    /** The ledger finds a plan by its text, so a plan of commands has to keep that. */
    @Test
    void aPlanOfCommandsIsStoredAsInEveryFormat() throws IOException {
        String stored = """
                {"commands":"dbt build","options":{"select":null,"exclude":null,"selector":null,"target":null,\
                "vars":null,"threads":null,"fullRefresh":false},"eventTime":false}""";
        Plan plan = new Plan("dbt build", Options.NONE, false);

        assertThat(Json.MAPPER.readValue(stored, Plan.class)).isEqualTo(plan);
        assertThat(Json.MAPPER.writeValueAsString(plan)).isEqualTo(stored);
    }

    @Test
    void aPlanOfSqlComesBackWhole() throws IOException {
        for (Sql sql : List.of(Sql.ofScript("select 1", "crm"), Sql.ofHistory(new HistoryTable("a.b", "c"), null))) {
            Plan plan = Plan.of(sql, "prod");

            assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(plan), Plan.class))
                    .isEqualTo(plan);
        }
    }

    @Test
    void theContextIsThatOfTheFirstCommandThatReachesTheWarehouse() {
        Plan commands = new Plan("dbt --version\ndbt deps\ndbt run --target prod", Options.NONE, false);
        Plan sql = Plan.of(Sql.ofScript("select 1", "crm"), "prod");

        assertThat(commands.context().display()).isEqualTo("dbt run --target prod");
        assertThat(sql.context().display()).isEqualTo("dbt compile --target prod --profile crm");
    }
}
