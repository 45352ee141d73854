/**
 * The SQLite file and the artifacts beside it: all SQL, and the numbered migrations in the resources of this package.
 * It stores and finds, and leaves decisions to the engine.
 */
package io.jenkins.plugins.dbt.core.ledger;
