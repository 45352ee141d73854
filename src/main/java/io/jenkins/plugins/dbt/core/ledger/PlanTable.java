package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.type.TypeReference;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.run.Plan;
import java.util.Optional;
import java.util.function.Function;

/** Each distinct plan, once. */
public final class PlanTable {
    private static final TypeReference<Plan> PLAN = new TypeReference<>() {};

    private final Database database;

    PlanTable(Database database) {
        this.database = database;
    }

    /** Stores the plan if it is new. */
    public long idOf(Plan plan) {
        return database.transaction(() -> database.first("SELECT id FROM plans WHERE plan = ?", Row::firstNumber, plan)
                .orElseGet(() -> database.insert("INSERT INTO plans (plan) VALUES (?)", plan)));
    }

    /** Empty for the null id of a Pipeline or freestyle job. */
    public Optional<Plan> find(@CheckForNull Long id) {
        return database.first("SELECT plan FROM plans WHERE id = ?", row -> row.json("plan", PLAN), id)
                .flatMap(Function.identity());
    }
}
