// Package importcmd is `pin import`.
package importcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"pin.example/cmd/pin/internal/cli"
	"pin.example/libs/contracts"
	"pin.example/libs/platform/apiclient"
	"pin.example/libs/platform/page"
)

type command struct {
	connection cli.Connection
	output     cli.Output

	project, newProject        string
	dryRun, resale, undo       bool
	charset, complex, building string
	missing, maxMissing        string
	columns, statuses, kinds   []string
	headings, houses           []string
}

// Command returns `pin import`.
func Command() *cobra.Command {
	var c command
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Import a price list: XLSX, CSV, or a Yandex, CIAN, Domclick, Profitbase or Avito feed",
		Example: `  pin import prices.xlsx --new-project "Сосны"
  pin import prices.csv --project "Сосны" --charset windows-1251 --dry-run
  pin import prices.xlsx --project "Сосны" --column "Шифр=number" --status "у юриста=Reserved"
  pin import feed.xml --project "Сосны" --missing Withdrawn
  pin import --undo --project "Сосны"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if c.undo {
				return cobra.ExactArgs(0)(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if c.undo {
				return c.undoLatest(cmd.Context(), cmd.OutOrStdout())
			}
			return c.run(cmd.Context(), args[0], cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	c.connection.AddFlags(cmd)
	c.output.AddFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.project, "project", "", "the project's id or name")
	flags.StringVar(&c.newProject, "new-project", "", "start a project with this name")
	flags.BoolVar(&c.dryRun, "dry-run", false, "only show what would change")
	flags.StringVar(&c.charset, "charset", "", "a CSV file's encoding, such as windows-1251 (default UTF-8)")
	flags.StringVar(&c.complex, "complex", "", "import this complex alone")
	flags.StringVar(&c.building, "building", "", "the building of the rows that name none")
	flags.StringArrayVar(&c.columns, "column", nil,
		"HEADING=FIELD: externalId, complex, kind, building, section, floor, number, rooms, area, price, pricePerMetre, status, a detail such as attribute, or ignore")
	flags.StringArrayVar(&c.statuses, "status", nil, "WORDS=AVAILABILITY: OnSale, Reserved, SoldElsewhere or Withdrawn")
	flags.StringArrayVar(&c.kinds, "kind", nil, "WORDS=KIND: Flat, Commercial, Parking, Storage or skip")
	flags.StringArrayVar(&c.headings, "heading", nil, "TEXT=MEANING of a title, heading row or sheet: building, section, ignore, skip, a kind, an availability or a building's name")
	flags.StringArrayVar(&c.houses, "house", nil, "ID=NAME of a building that a feed gives only an id")
	flags.BoolVar(&c.resale, "resale", false, "also take the flats that a feed offers second-hand")
	flags.StringVar(&c.missing, "missing", "", "what becomes of the free units that the file lacks: Keep or Withdrawn (default Keep)")
	flags.StringVar(&c.maxMissing, "max-missing", "", "how many may be withdrawn (default half of those on sale)")
	flags.BoolVar(&c.undo, "undo", false, "undo the project's latest import, and read no file")
	cmd.MarkFlagsMutuallyExclusive("undo", "new-project")
	cmd.MarkFlagsMutuallyExclusive("undo", "dry-run")
	cmd.MarkFlagsOneRequired("project", "new-project")
	cmd.MarkFlagsMutuallyExclusive("project", "new-project")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "new-project")
	return cmd
}

func (c *command) run(ctx context.Context, path string, out, progress io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder, not a price list", path)
	}
	client, err := c.connection.Client(ctx, contracts.RoleDeveloperManager)
	if err != nil {
		return err
	}
	projectID, err := c.projectID(ctx, client, progress)
	if err != nil {
		return err
	}

	query := url.Values{
		"dryRun": {strconv.FormatBool(c.dryRun)}, "charset": {c.charset}, "complex": {c.complex}, "building": {c.building},
		"column": c.columns, "status": c.statuses, "kind": c.kinds, "heading": c.headings, "house": c.houses,
		"resale": {strconv.FormatBool(c.resale)}, "missing": {c.missing}, "maxMissing": {c.maxMissing},
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return len(values) == 1 && values[0] == "" })
	response, err := client.Send(ctx, http.MethodPost, "/api/v1/projects/"+projectID.String()+"/imports?"+query.Encode(),
		&upload{Reader: file, size: info.Size(), progress: progress})
	if err != nil {
		return err
	}
	var result outcome
	refusal := response.Decode(&result)
	if refusal != nil && (json.Unmarshal(response.Body, &result) != nil || result.Code != "CHESSBOARD_IMPORT_REFUSED") {
		return refusal
	}
	if err := c.output.Print(out, json.RawMessage(response.Body), result.print); err != nil || refusal == nil {
		return err
	}
	return errors.New(result.Detail)
}

type project struct {
	ID   uuid.UUID
	Name string
}

func (c *command) projectID(ctx context.Context, client apiclient.Client, progress io.Writer) (uuid.UUID, error) {
	if id, err := uuid.Parse(c.project); err == nil {
		return id, nil
	}
	named, err := projectsNamed(ctx, client, cmp.Or(c.project, c.newProject))
	switch {
	case err != nil:
		return uuid.Nil, err
	case c.newProject == "" && len(named) == 0:
		return uuid.Nil, fmt.Errorf("no project of yours is named %q; --new-project starts one", c.project)
	case c.newProject == "" && len(named) > 1:
		return uuid.Nil, fmt.Errorf("several projects are named %q; give --project one of their ids: %v", c.project, named)
	case c.newProject == "":
		return named[0], nil
	case len(named) > 0:
		// A refused file leaves its new project behind, and the same command is then run again.
		return uuid.Nil, fmt.Errorf("you already have a project named %q; import into it with --project", c.newProject)
	}
	var created project
	if err := client.Call(ctx, http.MethodPost, "/projects", map[string]string{"name": c.newProject}, &created); err != nil {
		return uuid.Nil, err
	}
	fmt.Fprintf(progress, "Started the project. For later imports, use --project %s\n", created.ID)
	return created.ID, nil
}

// projectsNamed looks only among those that the caller may change: names repeat between developers.
func projectsNamed(ctx context.Context, client apiclient.Client, name string) (ids []uuid.UUID, err error) {
	name = strings.Join(strings.Fields(name), " ")
	for list := (page.List[project]{NextCursor: new("")}); list.NextCursor != nil; {
		if err := client.Call(ctx, http.MethodGet, "/projects?managed=true&limit=200&cursor="+*list.NextCursor, nil, &list); err != nil {
			return nil, err
		}
		for _, p := range list.Items {
			if strings.EqualFold(p.Name, name) {
				ids = append(ids, p.ID)
			}
		}
	}
	return ids, nil
}

// quietBelow is the size of a file that is sent too quickly to report on.
const quietBelow = 1 << 20

// upload reports each tenth of the file.
type upload struct {
	io.Reader
	size, sent int64
	progress   io.Writer
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	before := u.sent
	u.sent += int64(n)
	switch {
	case n > 0 && u.sent == u.size:
		fmt.Fprintf(u.progress, "Sent %d bytes; waiting for the result\n", u.sent)
	case u.size >= quietBelow && 10*u.sent/u.size > 10*before/u.size:
		fmt.Fprintf(u.progress, "Sent %d%%\n", 10*(10*u.sent/u.size))
	}
	return n, err
}
