package io.jenkins.plugins.dbt.core.ledger;

import io.jenkins.plugins.dbt.core.run.Deed;
import java.util.List;

/** Who did what to a run. */
public final class DeedTable {
    private final Database database;

    DeedTable(Database database) {
        this.database = database;
    }

    public void add(long runId, Deed deed) {
        database.update(
                "INSERT INTO deeds (run_id, at, action, person, new_run_id) VALUES (?, ?, ?, ?, ?)",
                runId,
                deed.at(),
                deed.action(),
                deed.by(),
                deed.run());
    }

    public List<Deed> of(long runId) {
        return database.list(
                "SELECT * FROM deeds WHERE run_id = ? ORDER BY rowid",
                row -> new Deed(
                        row.instant("at"),
                        row.choice("action", Deed.Kind.class),
                        row.text("person"),
                        row.numberOrNull("new_run_id")),
                runId);
    }
}
