// Imports a Switchback export as a prefab with splines and meshes.

using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Splines;

[ScriptedImporter(2, "switchbackroads")]
public sealed class SwitchbackRoadsImporter : ScriptedImporter
{
    [Tooltip("Left empty, these are the render pipeline's default.")]
    public Material road, junction, structure;

#pragma warning disable 0649 // JsonUtility assigns these fields.
    [Serializable] class Export { public float[] origin; public Road[] roads; public Junction[] junctions; public Chunk[] chunks; }
    [Serializable] class Road { public int id; public bool closed; public Knot[] knots; }
    [Serializable] class Knot { public float[] position, arrive, leave, forward, up; public float width; }
    [Serializable] class Junction { public int[] roads, knots; }
    [Serializable] class Chunk { public string name; public float[] position; public Part[] meshes; }
    [Serializable] class Part { public string material; public float[] positions, normals, uvs; public int[] triangles; }
#pragma warning restore 0649

    public override void OnImportAsset(AssetImportContext context)
    {
        Export export = JsonUtility.FromJson<Export>(File.ReadAllText(context.assetPath));
        var root = new GameObject("Roads");
        root.transform.position = Vector(export.origin);
        SplineContainer container = root.AddComponent<SplineContainer>();
        container.Splines = Array.ConvertAll(export.roads, ToSpline);
        foreach (Junction meeting in export.junctions)
        {
            var first = new SplineKnotIndex(meeting.roads[0], meeting.knots[0]);
            for (int arm = 1; arm < meeting.roads.Length; arm++)
                container.LinkKnots(first, new SplineKnotIndex(meeting.roads[arm], meeting.knots[arm]));
        }
        foreach (Chunk chunk in export.chunks)
            foreach (Part part in chunk.meshes)
                AddPart(context, root, chunk, part);
        context.AddObjectToAsset("Roads", root);
        context.SetMainObject(root);
    }

    static Vector3 Vector(float[] values, int index = 0) =>
        new Vector3(values[3 * index], values[3 * index + 1], values[3 * index + 2]);

    static Spline ToSpline(Road source)
    {
        var spline = new Spline { Closed = source.closed };
        foreach (Knot knot in source.knots)
        {
            // A knot's tangents are in its own rotated frame.
            Vector3 arrive = Vector(knot.arrive), leave = Vector(knot.leave);
            Quaternion rotation = Quaternion.LookRotation(Vector(knot.forward), Vector(knot.up));
            Quaternion toLocal = Quaternion.Inverse(rotation);
            spline.Add(new BezierKnot(Vector(knot.position), toLocal * -arrive / 3, toLocal * leave / 3, rotation));
        }
        spline.GetOrCreateIntData("id").Add(0, source.id);
        SplineData<float> widths = spline.GetOrCreateFloatData("width");
        widths.PathIndexUnit = PathIndexUnit.Knot;
        for (int index = 0; index < source.knots.Length; index++)
            widths.Add(index, source.knots[index].width);
        return spline;
    }

    void AddPart(AssetImportContext context, GameObject root, Chunk chunk, Part part)
    {
        var positions = new List<Vector3>();
        var normals = new List<Vector3>();
        var uvs = new List<Vector2>();
        for (int index = 0; index < part.uvs.Length / 2; index++)
        {
            positions.Add(Vector(part.positions, index));
            normals.Add(Vector(part.normals, index));
            uvs.Add(new Vector2(part.uvs[2 * index], part.uvs[2 * index + 1]));
        }
        var mesh = new Mesh { name = chunk.name + " " + part.material, indexFormat = IndexFormat.UInt32 };
        mesh.SetVertices(positions);
        mesh.SetNormals(normals);
        mesh.SetUVs(0, uvs);
        mesh.SetTriangles(part.triangles, 0);
        mesh.RecalculateTangents();
        context.AddObjectToAsset(mesh.name, mesh);

        var child = new GameObject(mesh.name) { isStatic = true };
        child.transform.SetParent(root.transform, false);
        child.transform.localPosition = Vector(chunk.position);
        child.AddComponent<MeshFilter>().sharedMesh = mesh;
        child.AddComponent<MeshCollider>().sharedMesh = mesh;
        Material chosen = part.material.EndsWith(" road") ? road : part.material.EndsWith(" junction") ? junction : structure;
        child.AddComponent<MeshRenderer>().sharedMaterial = chosen != null ? chosen : DefaultMaterial();
    }

    static Material DefaultMaterial()
    {
        RenderPipelineAsset pipeline = GraphicsSettings.defaultRenderPipeline;
        return pipeline != null ? pipeline.defaultMaterial : AssetDatabase.GetBuiltinExtraResource<Material>("Default-Material.mat");
    }
}
