/**
 * Everything that changes a run: slots become runs, runs are handed to {@link
 * io.jenkins.plugins.dbt.core.engine.Builds}, and what becomes of them is recorded.
 *
 * <p>The engine keeps no state of its own that matters after a crash. Each decision is one transaction of the ledger,
 * and whatever acts on the outside world follows that transaction on the engine's thread. So no thread waits for
 * Jenkins while it holds the ledger, and Jenkins may call the engine under its own locks.
 */
package io.jenkins.plugins.dbt.core.engine;
