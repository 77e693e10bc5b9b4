// Package replay plays a trace with and without the collector, and works out
// what a team should know of it: evictions, findings, holders and settings.
package replay
